// Failures as workflow commands, which GitHub Actions shows at their lines.
#include "tools/reports/formats.hpp"

#include <fmt/core.h>

#include "base/strings.hpp"
#include "base/visible.hpp"
#include "tools/reports/failure.hpp"
#include "tools/reports/quote.hpp"
#include "tools/reports/wording.hpp"

namespace tspec {
namespace {

using PathOf = std::function<std::string(const std::string&)>;

// GitHub keeps ten errors and ten warnings of a step.
constexpr std::size_t kAnnotationsOfALevel = 10;
constexpr std::size_t kMessageBytes = 3000;
constexpr std::size_t kTitleBytes = 200;

// No carriage return is left to escape once the text is visible.
std::string as_data(std::string_view bytes) {
  return replace_all(replace_all(visible(bytes), "%", "%25"), "\n", "%0A");
}

std::string as_property(std::string_view bytes) {
  return replace_all(replace_all(as_data(bytes), ":", "%3A"), ",", "%2C");
}

// The directive at fault, or else the test's NAME.
std::string place_of(const TestResult& result, const PathOf& path_of) {
  auto locations = mapped(reports::representative_attempt(result).findings, &Finding::location);
  locations.push_back(result.test.location);
  for (const Location& location : locations) {
    const std::string path = location ? path_of(location.file) : "";
    if (!path.empty()) return fmt::format("file={},line={},", as_property(path), location.line);
  }
  return "";
}

std::string annotation(const TestResult& result, const PathOf& path_of) {
  const std::string title = fmt::format("{}: {}", status_name(result.status),
                                        clipped(visible_line(result.test.id), kTitleBytes));
  const std::string message =
      reports::render_heading(result, {}) + reports::render_explanation(result, {});
  return fmt::format("::{} {}title={}::{}\n", result.fails_run() ? "error" : "warning",
                     place_of(result, path_of), as_property(title),
                     as_data(reports::without_middle(trim_end(message), kMessageBytes)));
}

}  // namespace

std::string github_annotations(const RunResult& run, const PathOf& path_of) {
  std::string text;
  for (const bool fails_run : {true, false}) {
    std::size_t count = 0;
    for (const TestResult& result : run.tests) {
      if (!reports::has_failed(result) || result.fails_run() != fails_run) continue;
      if (++count <= kAnnotationsOfALevel) text += annotation(result, path_of);
    }
    if (count > kAnnotationsOfALevel) {
      text +=
          fmt::format("::notice title=tspec::Only {} of {} {} tests are annotated\n",
                      kAnnotationsOfALevel, count, fails_run ? "failed" : "flaky or suppressed");
    }
  }
  return without_ci_markers(text);
}

}  // namespace tspec

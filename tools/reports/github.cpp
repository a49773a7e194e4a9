// Failures as workflow commands, which GitHub Actions shows at their lines.
#include "tools/reports/formats.hpp"

#include <fmt/core.h>

#include "base/strings.hpp"
#include "base/visible.hpp"
#include "tools/reports/failure.hpp"
#include "tools/reports/github.hpp"
#include "tools/reports/quote.hpp"
#include "tools/reports/wording.hpp"

namespace tspec {
namespace {

using PathOf = std::function<std::string(const std::string&)>;

using reports::kAnnotationsOfALevel;

constexpr std::size_t kMessageBytes = 3000;
constexpr std::size_t kTitleBytes = 200;

// No carriage return is left to escape once the text is visible.
std::string as_data(std::string_view bytes) {
  return replace_all(replace_all(visible(bytes), "%", "%25"), "\n", "%0A");
}

std::string as_property(std::string_view bytes) {
  return replace_all(replace_all(as_data(bytes), ":", "%3A"), ",", "%2C");
}

std::string annotation(const TestResult& result, const PathOf& path_of) {
  const std::string message =
      reports::render_heading(result, {}) + reports::render_explanation(result, {});
  reports::Annotation entry{
      .level = result.fails_run() ? "error" : "warning",
      .title = fmt::format("{}: {}", status_name(result.status),
                           clipped(visible_line(result.test.id), kTitleBytes)),
      .message = reports::without_middle(trim_end(message), kMessageBytes)};
  // At the directive at fault, or else at the test's NAME.
  auto locations = mapped(reports::representative_attempt(result).findings, &Finding::location);
  locations.push_back(result.test.location);
  for (const Location& location : locations) {
    if (!location || !entry.file.empty()) continue;
    entry.file = path_of(location.file);
    entry.line = location.line;
  }
  return reports::workflow_command(entry);
}

}  // namespace

std::string reports::workflow_command(const Annotation& annotation) {
  const std::string place =
      annotation.file.empty()
          ? ""
          : fmt::format("file={},line={},", as_property(annotation.file), annotation.line);
  return fmt::format("::{} {}title={}::{}\n", annotation.level, place,
                     as_property(annotation.title), as_data(annotation.message));
}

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

#include "runtime/reports/tap.hpp"

#include <fmt/core.h>
#include <strings.h>

#include "grammar/strings.hpp"
#include "grammar/visible.hpp"
#include "runtime/reports/facts.hpp"
#include "runtime/reports/quote.hpp"

namespace tspec {
namespace {

bool reads_as_directive(std::string_view after_hash) {
  const std::string word(trim(after_hash).substr(0, 4));
  return strcasecmp(word.c_str(), "skip") == 0 || strcasecmp(word.c_str(), "todo") == 0;
}

// Some consumers know nothing of "\#", and to them "\# TODO" would excuse a failure. Where a
// directive could be read, the hash therefore goes altogether.
std::string as_test_line_text(std::string_view bytes) {
  const std::string line = visible_line(bytes);
  std::string text;
  for (std::size_t at = 0; at < line.size(); ++at) {
    if (line[at] == '#') {
      text += reads_as_directive(std::string_view(line).substr(at + 1)) ? "\\\\x23" : "\\#";
    } else if (line[at] == '\\') {
      text += "\\\\";
    } else {
      text += line[at];
    }
  }
  return text;
}

// Made visible first, or a YAML reader would turn the escapes back into raw bytes.
std::string yaml_string(std::string_view bytes) {
  return in_quotes(visible_line(bytes), std::string_view::npos);
}

std::string yaml_block(const TestResult& result, const RunResult& run, const AgainCommand& again) {
  const std::string message = result.status == Status::Cancelled
                                  ? "cancelled " + reports::cancellation_cause(run)
                                  : reports::main_reason(result);
  std::string text = fmt::format("  ---\n  status: {}\n  message: {}\n", status_name(result.status),
                                 yaml_string(message));
  if (const Span span = result.test->span; span.file) {
    text += fmt::format("  file: {}\n  line: {}\n", yaml_string(span.file->name()),
                        span.position().line);
  }
  if (!result.attempts.empty()) {
    // The heading is not indented, so it sets the margin that YAML strips from the whole block.
    std::string details = reports::render_failure(result, again, {});
    details.pop_back();
    text +=
        fmt::format("  duration_ms: {:.3f}\n  details: |\n    {}\n",
                    reports::total_seconds(result) * 1000, replace_all(details, "\n", "\n    "));
  }
  return reports::without_ci_markers(text + "  ...\n");
}

}  // namespace

std::string tap_report(const RunResult& run, const AgainCommand& again) {
  std::string text = fmt::format("TAP version 13\n1..{}{}\n", run.tests.size(),
                                 run.tests.empty() ? " # SKIP no tests to run" : "");
  std::size_t number = 0;
  for (const TestResult& result : run.tests) {
    const std::string point =
        fmt::format("ok {} - {}", ++number, as_test_line_text(result.test->id));
    if (result.status == Status::Pass) {
      text += point + "\n";
    } else if (result.status == Status::Skip) {
      text += fmt::format("{} # SKIP {}\n", point, as_test_line_text(reports::main_reason(result)));
    } else {
      text += fmt::format("not {}\n{}", point, yaml_block(result, run, again));
    }
  }
  if (run.signal != 0)
    text += fmt::format("# interrupted by {}\n", reports::signal_name(run.signal));
  return text;
}

}  // namespace tspec

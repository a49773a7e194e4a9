// A finished run as TAP version 13.
#include "tools/reports/formats.hpp"

#include <fmt/core.h>
#include <strings.h>

#include "base/strings.hpp"
#include "base/visible.hpp"
#include "tools/reports/failure.hpp"
#include "tools/reports/wording.hpp"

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

std::string yaml_details(const TestResult& result, const ReportOptions& options) {
  const AttemptResult& attempt = reports::representative_attempt(result);
  // The heading is not indented, so it sets the margin that YAML strips from the whole block.
  std::string details = reports::render_heading(result, {});
  details += reports::reports_output(result, attempt, options)
                 ? reports::render_explanation(result, {}) +
                       reports::render_commands(result, true, {}) +
                       reports::render_logs(attempt, {})
                 : reports::render_context(result, {});
  details.pop_back();
  return fmt::format("  duration_ms: {:.3f}\n  details: |\n    {}\n",
                     reports::total_seconds(result) * 1000, replace_all(details, "\n", "\n    "));
}

// Empty if the test's line says it all.
std::string yaml_block(const TestResult& result, const RunResult& run,
                       const ReportOptions& options) {
  const bool is_plain = result.status == Status::Pass || result.status == Status::Skip ||
                        result.status == Status::Cached;
  const bool has_details =
      !is_plain || !reports::render_context(result, {}).empty() ||
      (options.includes_passing_output && !reports::last_attempt(result).logs.empty());
  if (!has_details && result.marks.empty() && result.remarks.empty() &&
      result.status != Status::Cached)
    return "";

  std::string text = fmt::format("  ---\n  status: {}\n", status_name(result.status));
  if (!is_plain) {
    text += fmt::format("  message: {}\n",
                        yaml_string(result.status == Status::Cancelled
                                        ? "cancelled " + reports::cancellation_cause(run)
                                        : reports::main_reason(result)));
  }
  if (const Location& location = result.test.location) {
    text += fmt::format("  file: {}\n  line: {}\n", yaml_string(location.file), location.line);
  }
  if (result.attempts.size() > 1) {
    text += fmt::format("  attempts: {}\n  failed_attempts: {}\n", result.attempts.size(),
                        reports::count_failed_attempts(result));
  }
  // Not a list: Perl's reader takes an item with a colon for a map, even in quotes.
  if (!result.remarks.empty())
    text += fmt::format("  remarks: {}\n", yaml_string(reports::remarks_text(result)));
  if (!result.marks.empty()) text += "  tags:\n";
  for (const std::string& mark : result.marks) text += fmt::format("    {}: true\n", mark);
  if (has_details && !result.attempts.empty()) text += yaml_details(result, options);
  return without_ci_markers(text + "  ...\n");
}

std::string directive(const TestResult& result) {
  if (result.status == Status::Skip)
    return " # SKIP " + as_test_line_text(reports::main_reason(result));
  if (result.status != Status::Suppressed) return "";
  return " # TODO " +
         as_test_line_text(result.remarks.empty() ? "suppressed" : reports::remarks_text(result));
}

}  // namespace

std::string tap_report(const RunResult& run, const ReportOptions& options) {
  std::string text = fmt::format("TAP version 13\n1..{}{}\n", run.tests.size(),
                                 run.tests.empty() ? " # SKIP no tests to run" : "");
  std::size_t number = 0;
  for (const TestResult& result : run.tests) {
    const bool is_ok = !result.fails_run() && result.status != Status::Cancelled &&
                       result.status != Status::Suppressed;
    text += fmt::format("{} {} - {}{}\n{}", is_ok ? "ok" : "not ok", ++number,
                        as_test_line_text(result.test.id), directive(result),
                        yaml_block(result, run, options));
  }
  if (run.signal != 0) text += fmt::format("# interrupted by {}\n", signal_name(run.signal));
  return text;
}

}  // namespace tspec

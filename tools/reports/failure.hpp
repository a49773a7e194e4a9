// The text that explains results, shared by the console, JUnit and TAP.
#pragma once

#include <string>

#include "runtime/results/result.hpp"

namespace tspec::reports {

struct TextStyle {
  Palette palette;
  bool uncut = false;
};

// Each returns whole lines, escaped by visible(), or "" if there is nothing to show.

// "FAIL id (2 ms)" or "SKIP id: reason".
std::string render_heading(const TestResult& result, Palette palette);
// Why it was repeated or is not counted, and which of its attempts is shown.
std::string render_remarks(const TestResult& result, TextStyle style);
// A frame for each finding, and its diff.
std::string render_findings(const AttemptResult& attempt, TextStyle style);
// The non-fatal findings of all attempts.
std::string render_context(const TestResult& result, TextStyle style);
// Label statistics, and a property's other notes, which are shown even if it passed.
std::string render_property(const TestResult& result, TextStyle style);
// The command that ran and, if `with_rerun`, the command line that reruns the test.
std::string render_commands(const TestResult& result, bool with_rerun, TextStyle style);
std::string render_logs(const AttemptResult& attempt, TextStyle style);

// Remarks, the findings of representative_attempt(), property statistics and non-fatal findings.
std::string render_explanation(const TestResult& result, TextStyle style);
// Heading, explanation, commands and the logs of representative_attempt().
std::string render_failure(const TestResult& result, TextStyle style);

// Scripts rely on its last line: "N passed, N failed, N skipped".
std::string render_summary(const RunResult& run, bool skips_fail, Palette palette);

}  // namespace tspec::reports

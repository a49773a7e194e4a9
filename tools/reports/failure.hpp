// The text that explains one result, shared by the console, JUnit and TAP.
#pragma once

#include <string>

#include "runtime/results/result.hpp"
#include "tools/reports/options.hpp"

namespace tspec::reports {

struct TextStyle {
  Palette palette;
  bool uncut = false;
};

// Each gives whole lines of visible text, or nothing if there is nothing to say.

// "FAIL id (2 ms)" or "SKIP id: reason".
std::string render_heading(const TestResult& result, Palette palette);
// Why it was repeated or is not counted, and which of its attempts is shown.
std::string render_remarks(const TestResult& result, TextStyle style);
// A frame for each finding, and its diff.
std::string render_findings(const AttemptResult& attempt, TextStyle style);
// What was found in any attempt without causing a failure.
std::string render_context(const TestResult& result, TextStyle style);
// Label statistics, and what a property has to tell even if it passed.
std::string render_property(const TestResult& result, TextStyle style);
// The notes "command" and "again".
std::string render_commands(const TestResult& result, bool with_rerun, TextStyle style);
std::string render_logs(const AttemptResult& attempt, TextStyle style);

// Remarks, the telling attempt's findings, property and context.
std::string render_explanation(const TestResult& result, TextStyle style);
// Heading, explanation, commands and the telling attempt's logs.
std::string render_failure(const TestResult& result, TextStyle style);

}  // namespace tspec::reports

// The text that explains one result, shared by the console, JUnit and TAP.
#pragma once

#include <functional>
#include <string>

#include "runtime/results/result.hpp"

namespace tspec {

// Gives the command that runs one test again: tspec run --id 'sort.sorts numbers'. May be empty.
using AgainCommand = std::function<std::string(const TestIdentity&)>;

namespace reports {

struct TextStyle {
  Palette palette;
  bool uncut = false;
};

// Each gives whole lines of visible text, or nothing if there is nothing to say.

// "FAIL id (2 ms)" or "SKIP id: reason".
std::string render_heading(const TestResult& result, Palette palette);
// A frame for each finding, and its diff.
std::string render_findings(const TestResult& result, TextStyle style);
// Label statistics, and what a property has to tell even if it passed.
std::string render_property(const TestResult& result, TextStyle style);
// The notes "command" and "again".
std::string render_commands(const TestResult& result, const AgainCommand& again, TextStyle style);
std::string render_logs(const TestResult& result, TextStyle style);

// All five, in that order.
std::string render_failure(const TestResult& result, const AgainCommand& again, TextStyle style);

}  // namespace reports
}  // namespace tspec

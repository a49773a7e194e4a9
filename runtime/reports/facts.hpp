// Small facts about results, worded once so that all reports agree.
#pragma once

#include <string>

#include "runtime/results/result.hpp"

namespace tspec::reports {

// The attempt that decided the status; an empty one if the test never started.
const AttemptResult& last_attempt(const TestResult& result);

double total_seconds(const TestResult& result);

// Visible and on one line: the skip reason, or else the first finding, or else the status.
std::string main_reason(const TestResult& result);

// "2 ms", "1.25 s" or "2 min 5 s".
std::string duration_text(double seconds);

// "SIGINT"
std::string signal_name(int signal);

// "by SIGINT" or "after a failure": what follows the word "cancelled".
std::string cancellation_cause(const RunResult& run);

}  // namespace tspec::reports

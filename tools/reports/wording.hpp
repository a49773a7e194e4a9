// Helpers that summarise and describe results, shared so that all report formats agree.
#pragma once

#include <string>

#include "base/linux/system.hpp"
#include "runtime/results/result.hpp"
#include "tools/reports/formats.hpp"

namespace tspec::reports {

// An empty one if the test never started.
const AttemptResult& last_attempt(const TestResult& result);

// The attempt that explains the status: the first that failed in that way, or else the first that
// failed at all, or else the last.
const AttemptResult& representative_attempt(const TestResult& result);

std::size_t count_failed_attempts(const TestResult& result);

// Whether it has a failure to explain, even one that does not fail the run.
bool has_failed(const TestResult& result);

// Whether a report may hold what this attempt printed.
bool reports_output(const TestResult& result, const AttemptResult& attempt,
                    const ReportOptions& options);

// "1 of 3 attempts failed" or "3 attempts"; empty for fewer than two.
std::string attempts_text(const TestResult& result);

double total_seconds(const TestResult& result);

// One escaped line: the skip reason, or else the first finding, or else the status.
std::string main_reason(const TestResult& result);
std::string main_reason(const AttemptResult& attempt);

// The remarks as one escaped line; empty if there are none.
std::string remarks_text(const TestResult& result);

// "2 ms", "1.25 s" or "2 min 5 s".
std::string duration_text(double seconds);

// "by SIGINT" or "after a failure": what follows the word "cancelled".
std::string cancellation_cause(const RunResult& run);

}  // namespace tspec::reports

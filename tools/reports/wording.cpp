#include "tools/reports/wording.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <ctime>

#include "base/strings.hpp"
#include "base/visible.hpp"

namespace tspec::reports {
namespace {

constexpr std::size_t kReasonBytes = 500;

std::string reason_for(Status status, const AttemptResult& attempt) {
  std::string_view reason = status_name(status);
  if (status == Status::Skip) {
    reason = attempt.skip_reason;
    if (reason.empty()) reason = "no reason given";
  } else if (!attempt.findings.empty()) {
    reason = attempt.findings.front().message;
  }
  return visible_line(clipped(reason, kReasonBytes));
}

}  // namespace

const AttemptResult& last_attempt(const TestResult& result) {
  static const AttemptResult kNeverStarted{.status = Status::Cancelled};
  return result.attempts.empty() ? kNeverStarted : result.attempts.back();
}

const AttemptResult& representative_attempt(const TestResult& result) {
  if (result.status == Status::Pass || result.status == Status::Skip) return last_attempt(result);
  const AttemptResult* first_failed = nullptr;
  for (const AttemptResult& attempt : result.attempts) {
    if (!is_failure(attempt.status) || (attempt.has_finding(kKnownBug) && result.fails_run()))
      continue;
    if (attempt.status == result.status) return attempt;
    if (first_failed == nullptr) first_failed = &attempt;
  }
  return first_failed ? *first_failed : last_attempt(result);
}

std::size_t count_failed_attempts(const TestResult& result) {
  return std::ranges::count_if(result.attempts, is_failure, &AttemptResult::status);
}

bool has_failed(const TestResult& result) {
  return result.fails_run() || result.status == Status::Flaky ||
         result.status == Status::Suppressed;
}

bool reports_output(const TestResult& result, const AttemptResult& attempt,
                    const ReportOptions& options) {
  return options.includes_passing_output ||
         (result.status != Status::Pass && attempt.status != Status::Pass);
}

std::string attempts_text(const TestResult& result) {
  const std::size_t all = result.attempts.size();
  if (all < 2) return "";
  const std::size_t failed = count_failed_attempts(result);
  return failed == 0 ? fmt::format("{} attempts", all)
                     : fmt::format("{} of {} attempts failed", failed, all);
}

double total_seconds(const TestResult& result) {
  double seconds = 0;
  for (const AttemptResult& attempt : result.attempts) seconds += attempt.seconds;
  return seconds;
}

std::string main_reason(const TestResult& result) {
  return reason_for(result.status, representative_attempt(result));
}

std::string main_reason(const AttemptResult& attempt) {
  return reason_for(attempt.status, attempt);
}

std::string remarks_text(const TestResult& result) {
  return visible_line(clipped(join(result.remarks, "; "), kReasonBytes));
}

std::string duration_text(double seconds) {
  const long milliseconds = std::lround(seconds * 1000);
  if (milliseconds < 1000) return fmt::format("{} ms", milliseconds);
  if (seconds < 60) return fmt::format("{:.2f} s", seconds);
  const long whole = std::lround(seconds);
  return fmt::format("{} min {} s", whole / 60, whole % 60);
}

std::string cancellation_cause(const RunResult& run) {
  return run.signal != 0 ? "by " + signal_name(run.signal) : "after a failure";
}

}  // namespace tspec::reports

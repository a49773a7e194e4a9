#include "runtime/reports/facts.hpp"

#include <fmt/core.h>

#include <cmath>
#include <cstring>

#include "grammar/visible.hpp"

namespace tspec::reports {
namespace {

constexpr std::size_t kReasonBytes = 500;

}  // namespace

const AttemptResult& last_attempt(const TestResult& result) {
  static const AttemptResult kNeverStarted{.status = Status::Cancelled};
  return result.attempts.empty() ? kNeverStarted : result.attempts.back();
}

double total_seconds(const TestResult& result) {
  double seconds = 0;
  for (const AttemptResult& attempt : result.attempts) seconds += attempt.seconds;
  return seconds;
}

std::string main_reason(const TestResult& result) {
  const AttemptResult& attempt = last_attempt(result);
  std::string_view reason = status_name(result.status);
  if (result.status == Status::Skip) {
    reason = attempt.skip_reason;
    if (reason.empty()) reason = "no reason given";
  } else if (!attempt.findings.empty()) {
    reason = attempt.findings.front().message;
  }
  return visible_line(clipped(reason, kReasonBytes));
}

std::string duration_text(double seconds) {
  const long milliseconds = std::lround(seconds * 1000);
  if (milliseconds < 1000) return fmt::format("{} ms", milliseconds);
  if (seconds < 60) return fmt::format("{:.2f} s", seconds);
  const long whole = std::lround(seconds);
  return fmt::format("{} min {} s", whole / 60, whole % 60);
}

std::string signal_name(int signal) {
  const char* const name = sigabbrev_np(signal);
  return name ? fmt::format("SIG{}", name) : fmt::format("signal {}", signal);
}

std::string cancellation_cause(const RunResult& run) {
  return run.signal != 0 ? "by " + signal_name(run.signal) : "after a failure";
}

}  // namespace tspec::reports

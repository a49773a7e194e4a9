#include "runtime/results/result.hpp"

#include <algorithm>
#include <array>

namespace tspec {

std::string_view status_name(Status status) {
  static constexpr std::array kNames = {"pass",      "fail",  "timeout",    "error", "skip",
                                        "cancelled", "flaky", "suppressed", "cached"};
  return kNames.at(static_cast<std::size_t>(status));
}

bool AttemptResult::has_finding(std::string_view kind) const {
  return std::ranges::count(findings, kind, &Finding::kind) > 0;
}

bool TestResult::awaits_update() const {
  return std::ranges::any_of(attempts, &AttemptResult::awaits_update);
}

void Tally::add(const TestResult& result) {
  const Status status = result.status;
  passed += status == Status::Pass || status == Status::Cached ||
                    (status == Status::Flaky && !result.fails_run())
                ? 1
                : 0;
  cached += status == Status::Cached ? 1 : 0;
  failed += result.fails_run() ? 1 : 0;
  flaky += status == Status::Flaky ? 1 : 0;
  suppressed += status == Status::Suppressed ? 1 : 0;
  skipped += status == Status::Skip ? 1 : 0;
  cancelled += status == Status::Cancelled ? 1 : 0;
}

Tally tally(const RunResult& run) {
  Tally counts;
  for (const TestResult& result : run.tests) counts.add(result);
  return counts;
}

RunResult with_skips_as_errors(RunResult run) {
  for (TestResult& result : run.tests) {
    if (result.status != Status::Skip) continue;
    AttemptResult& attempt =
        result.attempts.empty() ? result.attempts.emplace_back() : result.attempts.back();
    result.status = attempt.status = Status::Error;
    attempt.findings.push_back(
        {"skip", result.test.location,
         "skipped under --no-skips: " + std::exchange(attempt.skip_reason, {})});
  }
  return run;
}

}  // namespace tspec

#include "tools/queue/reruns.hpp"

namespace tspec::queue {

void add_earlier_failure(const TestResult& earlier, const Treatment& treatment,
                         TestResult& result) {
  const bool was_flaky = earlier.status == Status::Flaky;
  if ((!earlier.fails_run() && !was_flaky) || result.status == Status::Cancelled) return;
  const bool has_passed = result.status == Status::Pass || result.status == Status::Flaky;
  if (!has_passed && !result.fails_run()) {
    result.remarks = earlier.remarks;
    result.remarks.push_back("its status in a retried job, which does not count, was " +
                             std::string(status_name(result.status)));
    result.status = earlier.status;
    result.is_unacceptably_flaky = earlier.is_unacceptably_flaky;
    result.attempts = earlier.attempts;
  } else {
    result.attempts.insert(result.attempts.begin(), earlier.attempts.begin(),
                           earlier.attempts.end());
    result.remarks.emplace_back("ran again for a retried job");
  }
  result.rerun_command = earlier.rerun_command;
  if (!has_passed) return;
  result.status = Status::Flaky;
  // The retry may have drawn other examples.
  const bool was_refuted = std::ranges::any_of(earlier.attempts, [](const AttemptResult& attempt) {
    return attempt.has_finding("counterexample");
  });
  result.is_unacceptably_flaky =
      !treatment.is_suppressed && (was_refuted || treatment.fails_on_flaky ||
                                   treatment.repeating != Treatment::Repeating::UntilItPasses ||
                                   std::ranges::count(treatment.marks, kNoAutoRetryMark) > 0);
}

}  // namespace tspec::queue

#include "tools/queue/queue_executor.hpp"

#include <fmt/core.h>

#include "base/strings.hpp"
#include "base/visible.hpp"
#include "runtime/scheduling/interrupts.hpp"
#include "tools/merging/merge.hpp"
#include "tools/queue/durations.hpp"
#include "tools/reports/formats.hpp"
#include "tools/reports/json_reader.hpp"
#include "tools/reports/wording.hpp"

namespace tspec::queue {
namespace {

constexpr int kMostJoins = 5;

void turn_off_cache(AttemptOptions& attempt) {
  attempt.cache.reset();
  attempt.observes = false;
  attempt.observed_services.clear();
}

}  // namespace

Layout QueueExecutor::predict(const Plan& plan) {
  alloc::Model model = options_.model();
  recall_durations(queue_.redis(), options_.workload, model);
  model.units.merge(options_.history());
  return layout_of(plan, options_.workload, alloc::Estimator(model).costs_of(options_.workload));
}

RunResult QueueExecutor::take_part(const Plan& plan, RunOptions options, Observer& observer) {
  const Admission admission = queue_.join(options_.job, [&] { return predict(plan); });
  inherited_.insert(admission.failed.begin(), admission.failed.end());
  if (admission.starts_over)
    notices_.note("all tests run again: the earlier jobs had other programs or files");
  options_.job.is_retry = false;
  // A stored pass cannot clear a failure.
  if (!inherited_.empty()) turn_off_cache(options.attempt);

  Membership membership(queue_, options_.reporting, plan, options, observer, counted_);
  options.source = &membership;
  options.should_stop = [&] { return membership.must_stop(); };
  RunResult part = LocalExecutor().run(plan, options, observer);
  report_inherited(membership.leave(part));
  if (!membership.is_complete() && part.signal == 0 && tally(part).failed == 0) {
    failures_of_run_.push_back(failure_of_run(
        "queue", "stopped", {"another job has failed under --fail-fast, so tests are left"}));
  }
  return part;
}

// Otherwise a retried job would pass by finding nothing left to do.
void QueueExecutor::report_inherited(const std::vector<UnitId>& failed) {
  const UnitReporting& reporting = options_.reporting;
  const auto has_failed_here = [&](std::size_t test) {
    return counted_.contains(test) && reporting.is_failure(counted_.at(test));
  };
  std::vector<std::string> messages;
  for (const UnitId id : failed) {
    if (!inherited_.contains(id) || std::ranges::any_of(reporting.units.at(id), has_failed_here))
      continue;
    const RunResult run =
        read_json_report("a result in the queue", queue_.reports(id, id + 1).at(0));
    for (const TestResult& result : run.tests) {
      if (reporting.is_failure(result))
        messages.push_back(fmt::format("{}: {}", result.test.id, reports::main_reason(result)));
    }
  }
  if (!messages.empty())
    failures_of_run_.push_back(failure_of_run("queue", "failed before this job joined", messages));
}

RunResult QueueExecutor::run(const Plan& plan, const RunOptions& options, Observer& observer) {
  const Clock::time_point start = Clock::now();
  RunResult whole = options_.reporting.heading;
  RunResult part;
  for (int joins = 1; interrupting_signal() == 0; ++joins) {
    try {
      part = take_part(plan, options, observer);
      break;
    } catch (const JobDropped& error) {
      if (joins == kMostJoins) throw;
      notices_.warn(fmt::format("{}; their results here do not count", error.what()));
    } catch (const QueueError& error) {
      if (interrupting_signal() == 0) throw;
      notices_.warn(error.what());
    }
  }
  const std::size_t tests_here = counted_.size();
  for (std::size_t test = 0; test < part.tests.size(); ++test) {
    const TestResult& result = part.tests[test];
    if (result.test.is_service || (result.status == Status::Cancelled && !result.attempts.empty()))
      counted_.emplace(test, result);
  }
  for (auto& entry : counted_) whole.tests.push_back(std::move(entry.second));
  whole.signal = interrupting_signal();
  whole.seconds = std::chrono::duration<double>(Clock::now() - start).count();
  try {
    if (whole.signal == 0) store_durations(queue_.redis(), whole);
  } catch (const QueueError& error) {
    notices_.warn(fmt::format("no durations were stored: {}", error.what()));
  }
  notices_.note(fmt::format("this job ran {} of the {} of the build {}", tests_here,
                            counted(plan.tests.size(), "test"), in_quotes(options_.place.build)));
  return whole;
}

void QueueExecutor::share_coverage(const std::shared_ptr<const LineCoverage>& coverage) try {
  RunResult run = options_.reporting.heading;
  run.coverage = coverage;
  queue_.store_coverage(run.id, json_report(run, {.is_compact = true}));
} catch (const QueueError& error) {
  notices_.warn(fmt::format("no coverage was stored for `tspec merge`: {}", error.what()));
}

}  // namespace tspec::queue

// Runs those tests of a plan that a queue in Redis hands to this job.
#pragma once

#include "base/diagnostics.hpp"
#include "tools/allocation/model.hpp"
#include "tools/queue/membership.hpp"

namespace tspec::queue {

struct JobOptions {
  QueuePlace place;
  JobDescription job;
  alloc::Workload workload;
  UnitReporting reporting;
  // Only the first job of a build asks. The durations in Redis rank between these two.
  std::function<alloc::Model()> model;
  std::function<alloc::Model::Times()> history;
};

// Use each instance for one run only.
class QueueExecutor : public Executor {
 public:
  QueueExecutor(JobOptions options, Notices& notices)
      : options_(std::move(options)), notices_(notices), queue_(options_.place) {}

  // Returns when the whole build is done. Throws QueueError.
  RunResult run(const Plan& plan, const RunOptions& options, Observer& observer) override;
  std::vector<TestResult> failures_of_run() override { return failures_of_run_; }
  void share_coverage(const std::shared_ptr<const LineCoverage>& coverage) override;

 private:
  Layout predict(const Plan& plan);
  // Joins, runs tests and leaves. Throws JobDropped.
  RunResult take_part(const Plan& plan, RunOptions options, Observer& observer);
  void report_inherited(const std::vector<UnitId>& failed);

  JobOptions options_;
  Notices& notices_;
  SharedQueue queue_;
  ResultsByTest counted_;
  std::set<UnitId> inherited_;  // failures that were there when this job joined
  std::vector<TestResult> failures_of_run_;
};

}  // namespace tspec::queue

// A job's time in a queue, from joining until it leaves or is dropped.
#pragma once

#include "runtime/scheduling/executor.hpp"
#include "tools/queue/shared_queue.hpp"

namespace tspec::queue {

// What a job needs to write the reports of its units.
struct UnitReporting {
  std::vector<Unit> units;
  RunResult heading;  // the job's id, start and metadata, and no tests
  std::function<std::string(const Test&)> hash_of;
  bool includes_passing_output = false;
  bool skips_fail = false;
  bool measures_coverage = false;  // which a job that is lost takes with it

  bool is_failure(const TestResult& result) const;
};

// By the index of their tests in the plan.
using ResultsByTest = std::map<std::size_t, TestResult>;

class Membership : public TestSource {
 public:
  // The job must have joined `queue`. The results that it accepts are added to `counted`.
  Membership(SharedQueue& queue, const UnitReporting& reporting, const Plan& plan,
             const RunOptions& options, Observer& observer, ResultsByTest& counted);

  std::vector<std::size_t> take(std::size_t free_slots) override;
  void finished(std::size_t test, TestResult& result) override;
  void build_claimed(const std::string& work) override { queue_.data().build_claimed(work); }
  void work_done(const std::string& work) override { queue_.data().work_done(work); }
  bool may_have_more() const override { return !is_complete_ && !must_stop(); }

  bool must_stop() const { return is_halted_ || error_; }
  bool is_complete() const { return is_complete_; }

  // Call once `run` has ended. Returns the build's failed units. Throws what take() has met.
  std::vector<UnitId> leave(const RunResult& run);

 private:
  struct HeldUnit {
    Assignment assignment;
    std::map<std::string, TestResult> earlier;  // by id
    ResultsByTest results;
    bool is_accepted = false;
    bool has_failed = false;  // as it was accepted
  };

  void exchange(std::size_t wanted, std::vector<std::size_t>& tests);
  void hold(Assignment assignment, std::vector<std::size_t>& tests);
  void blame_for_lost_jobs(std::size_t test);
  std::vector<const Procedure*> services_of(std::size_t test) const;
  std::vector<TestResult> results_of(UnitId id) const;
  UnitReport report_of(UnitId id, const std::vector<TestResult>& failed_services) const;
  std::vector<UnitReport> reports_at_leaving(const RunResult& run) const;
  void count_results(const std::vector<UnitReport>& accepted);
  void forget_unconfirmed();

  SharedQueue& queue_;
  const UnitReporting& reporting_;
  const Plan& plan_;
  const RunOptions& options_;
  Observer& observer_;
  ResultsByTest& counted_;

  std::map<UnitId, HeldUnit> held_;  // until their reports are accepted and need no service
  std::unordered_map<std::size_t, UnitId> unit_of_test_;
  std::vector<UnitReport> unsent_;
  Clock::time_point last_exchange_;
  bool is_complete_ = false;
  bool is_halted_ = false;
  std::exception_ptr error_;
};

}  // namespace tspec::queue

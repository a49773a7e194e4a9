// The Executor interface, which runs a plan: locally, from a queue, on a cluster, for fuzzing or
// for mutants.
#pragma once

#include <chrono>

#include "runtime/attempt/worker_context.hpp"
#include "runtime/policy/treatment.hpp"
#include "runtime/results/observer.hpp"
#include "runtime/scheduling/workers.hpp"

namespace tspec {

// Takes what observed attempts have touched, which is too much to keep in their results.
class FootprintSink {
 public:
  virtual ~FootprintSink() = default;

  virtual void take(const Test& test, Footprint footprint) = 0;
  virtual void take(const Procedure& service, Footprint footprint) = 0;
};

// Says at run time which of a plan's tests to run.
class TestSource {
 public:
  virtual ~TestSource() = default;

  // Indices into the plan; it may give more than `free_slots`. Asked at least at every tick.
  virtual std::vector<std::size_t> take(std::size_t free_slots) = 0;
  // It may amend `result`, which the observer has not seen yet.
  virtual void finished(std::size_t test, TestResult& result) = 0;
  virtual bool may_have_more() const = 0;
  // Both come before any worker hears of it. The second also tells of work that is no BUILD.
  virtual void build_claimed(const std::string& /*work*/) {}
  virtual void work_done(const std::string& /*work*/) {}
};

struct RunOptions {
  std::size_t jobs = 1;
  bool fails_fast = false;
  AttemptOptions attempt;
  // Both are indexed like the plan's tests, or empty.
  std::vector<Treatment> treatments;
  std::vector<double> expected_seconds;
  std::size_t retry_budget = 0;
  FootprintSink* footprints = nullptr;
  TestSource* source = nullptr;  // without one, all tests run
  // Asked at every tick. Once it is true, the run ends as it does after a failure with
  // `fails_fast`.
  std::function<bool()> should_stop;
  // Watchdog for a worker that hangs although each of its waits has a deadline.
  std::chrono::milliseconds stall_limit = std::chrono::seconds(60);
};

class Executor {
 public:
  virtual ~Executor() = default;

  // Returns a result for each test, in plan order, then one for each service that failed after its
  // last test. A job of a shared queue leaves out the tests of the other jobs. Sends `observer`
  // every event except run_finished, which the caller sends.
  virtual RunResult run(const Plan& plan, const RunOptions& options, Observer& observer) = 0;
  // After run(): what fails the run without being a test of the plan.
  virtual std::vector<TestResult> failures_of_run() { return {}; }
  // After run(), for whoever joins the results of several.
  virtual void share_coverage(const std::shared_ptr<const LineCoverage>& /*coverage*/) {}
};

// Runs the tests in forks of this process.
class LocalExecutor : public Executor {
 public:
  RunResult run(const Plan& plan, const RunOptions& options, Observer& observer) override;
};

// A result with a new run id, in which every test is cancelled.
RunResult unstarted_run(const Plan& plan);

// As Executor::run, on these workers, with `jobs` tests at once.
RunResult dispatch(const Plan& plan, const RunOptions& options, std::size_t jobs, Workers& workers,
                   Observer& observer);

}  // namespace tspec

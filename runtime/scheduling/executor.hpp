// The Executor interface, which runs a plan: locally, on a cluster, for fuzzing or for mutants.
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

struct RunOptions {
  std::size_t jobs = 1;
  bool fails_fast = false;
  AttemptOptions attempt;
  // Both are indexed like the plan's tests, or empty.
  std::vector<Treatment> treatments;
  std::vector<double> expected_seconds;
  std::size_t retry_budget = 0;
  FootprintSink* footprints = nullptr;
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
  // last test. Sends `observer` every event except run_finished, which the caller sends.
  virtual RunResult run(const Plan& plan, const RunOptions& options, Observer& observer) = 0;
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

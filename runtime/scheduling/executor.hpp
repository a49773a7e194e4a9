// What turns a plan into results: workers on this machine, a cluster, or either with something
// added, as for `tspec fuzz` and for mutants.
#pragma once

#include <chrono>

#include "runtime/attempt/workplace.hpp"
#include "runtime/policy/treatment.hpp"
#include "runtime/results/observer.hpp"

namespace tspec {

struct RunOptions {
  std::size_t jobs = 1;
  bool fails_fast = false;
  AttemptOptions attempt;
  // Both by test, or empty.
  std::vector<Treatment> treatments;
  std::vector<double> expected_seconds;
  std::size_t retry_budget = 0;
  // Asked at every tick. Once it is true, the run ends as it does after a failure with
  // `fails_fast`.
  std::function<bool()> should_stop;
  // Every wait of a worker has a deadline. This is for a worker that is stuck all the same.
  std::chrono::milliseconds stall_limit = std::chrono::seconds(60);
};

class Executor {
 public:
  virtual ~Executor() = default;

  // Gives a result for each test of the plan, in its order, and then one for each service that
  // failed after its last test. Tells `observer` of all but the end, which the caller announces.
  virtual RunResult run(const Plan& plan, const RunOptions& options, Observer& observer) = 0;
};

// Runs the tests in forks of this process.
class LocalExecutor : public Executor {
 public:
  RunResult run(const Plan& plan, const RunOptions& options, Observer& observer) override;
};

// With a new id, and each test as cancelled before it started.
RunResult unstarted_run(const Plan& plan);

}  // namespace tspec

// One run, from the options to the results.
#pragma once

#include "driver/run/request.hpp"
#include "driver/run_planner.hpp"
#include "runtime/scheduling/executor.hpp"

namespace tspec {

class Run {
 public:
  // Loads, selects and compiles the tests. Throws on invalid input. Under --no-capture, the
  // commands' output goes to the descriptor `screen`.
  Run(RunRequest request, Notices& notices, int screen);

  // Also applies updates, and stores passes and history.
  RunResult execute(Observer& observer);

 private:
  // What its reports say of the run as a whole.
  RunResult heading() const;
  std::unique_ptr<Executor> choose_executor();

  RunRequest request_;
  Workspace workspace_;
  RunPlanner planner_;
  Plan plan_;
  RunOptions options_;
  std::optional<ShardPlace> shard_;
};

}  // namespace tspec

// Hands a plan's tests to workers, and decides on retries. It alone holds the run's state, and it
// starts no command itself.
#pragma once

#include "runtime/scheduling/executor.hpp"
#include "runtime/scheduling/workers.hpp"

namespace tspec {

// As Executor::run, with `jobs` tests at once.
RunResult dispatch(const Plan& plan, const RunOptions& options, std::size_t jobs, Workers& workers,
                   Observer& observer);

}  // namespace tspec

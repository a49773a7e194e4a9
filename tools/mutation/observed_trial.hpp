// Runs builds or tests in a fork of the job, while the job looks at their system calls.
#pragma once

#include "tools/mutation/limited_executor.hpp"
#include "tools/mutation/outside_use.hpp"

namespace tspec::mutation {

struct ObservedTrial {
  Trial trial;  // of each test, only the status and the last time, command and logs
  OutsideUse use;
  bool was_disturbed = false;  // observing may have made it fail
};

// `run` is called in the fork, and `tick` here, at least ten times a second. Throws
// std::runtime_error, also for whatever `run` throws.
ObservedTrial observe_trial(const std::function<Trial()>& run, const std::function<void()>& tick,
                            JobBounds bounds);

}  // namespace tspec::mutation

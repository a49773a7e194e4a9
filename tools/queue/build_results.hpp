// The results of all jobs of a build, for `tspec merge --queue`.
#pragma once

#include "base/diagnostics.hpp"
#include "runtime/results/result.hpp"
#include "tools/queue/shared_queue.hpp"

namespace tspec::queue {

struct BuildResults {
  RunResult whole;
  std::vector<std::string> runs;  // the ids of those jobs' runs that gave it a result
};

// Waits until the build is done, or has had no job for `timeout`. Tests without a result become a
// failed test of the suite `merge`. Both throw QueueError.
BuildResults await_build(const QueuePlace& place, std::chrono::nanoseconds timeout,
                         Notices& notices);
// A job stores its coverage after it has left, so this too may have to wait.
std::shared_ptr<const LineCoverage> await_coverage(const QueuePlace& place, const std::string& run,
                                                   std::chrono::nanoseconds timeout);

}  // namespace tspec::queue

// The results of all jobs of a build, for `tspec merge --queue`.
#pragma once

#include "base/diagnostics.hpp"
#include "runtime/results/result.hpp"
#include "tools/queue/shared_queue.hpp"

namespace tspec::queue {

// Waits until the build is done, or has had no job for `timeout`. Tests without a result become a
// failed test of the suite `merge`. Throws QueueError.
RunResult await_build(const QueuePlace& place, std::chrono::nanoseconds timeout, Notices& notices);

}  // namespace tspec::queue

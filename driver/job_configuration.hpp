// What tells the legs of a CI matrix apart. They must not share a queue, or each would run only
// some of the tests.
#pragma once

#include "driver/workspace.hpp"
#include "runtime/scheduling/executor.hpp"
#include "tools/queue/shared_queue.hpp"

namespace tspec {

// Both leave out the names that match one of `may_differ`.
queue::Fingerprint digests_of_variables(const Workspace& workspace,
                                        const std::vector<std::string>& may_differ);
queue::Fingerprint digests_of_programs(const Workspace& workspace, const Plan& plan, Builds builds,
                                       const std::vector<std::string>& may_differ);

}  // namespace tspec

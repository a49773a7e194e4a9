// What shards, or the jobs of a queue, must agree on for their results to belong together.
#pragma once

#include "driver/workspace.hpp"

namespace tspec {

// Of what decides the verdicts of the plan's tests. `report` is a file that the run will write.
std::string digest_of_definitions(const std::string& report, const Workspace& workspace,
                                  const Plan& plan);

// The commit and the changes to tracked files, so that new code cannot pass on the results of the
// old. Empty without a commit.
std::string digest_of_checkout(const std::string& root);

}  // namespace tspec

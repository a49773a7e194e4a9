// What shards, or the jobs of a queue, must agree on for their results to belong together.
#pragma once

#include "driver/workspace.hpp"

namespace tspec {

// Of what decides the verdicts of the plan's tests. `report` is a file that the run will write.
std::string digest_of_definitions(const std::string& report, const Workspace& workspace,
                                  const Plan& plan);

// Of the programs in the BIN folders of tests that no BUILD comes before.
std::string digest_of_programs(const Workspace& workspace, const Plan& plan);

}  // namespace tspec

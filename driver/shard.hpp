// --shard: which part of the selection this run is.
#pragma once

#include <optional>

#include "driver/workspace.hpp"
#include "runtime/results/result.hpp"
#include "runtime/scheduling/executor.hpp"

namespace tspec {

// Leaves in `plan` the tests of the shard, if one was asked for. Throws UserError.
// `report` is the path of the JSON report.
std::optional<ShardPlace> narrow_to_shard(const ShardOptions& options,
                                          const std::optional<std::string>& report, Builds builds,
                                          const Workspace& workspace, Plan& plan);

}  // namespace tspec

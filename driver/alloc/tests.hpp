// Converts tests into a sharding workload: matrix cells, shard caps, shared builds and services.
#pragma once

#include "driver/changes.hpp"
#include "driver/workspace.hpp"
#include "tools/allocation/workload.hpp"

namespace tspec {

// What `tspec run` would select before it takes its shard. Throws UserError.
Plan compile_selection(const SelectionOptions& options, Workspace& workspace,
                       std::optional<Reasons>* reasons = nullptr);

// An item for each test of the plan, in its order.
alloc::Workload workload_of(const Workspace& workspace, const Plan& plan);

}  // namespace tspec

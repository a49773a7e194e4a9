// What a run does before and after its tests so that passes can be reused.
#pragma once

#include "cli/workspace.hpp"
#include "runtime/scheduling/dispatcher.hpp"

namespace tspec {

// Resolves each IMAGE, and says which tests may be reused, by their treatments. Throws Refusal.
void prepare_caching(const Options& options, const Workspace& workspace, const Plan& plan,
                     RunOptions& run_options);

void remember_passes(const Workspace& workspace, const RunResult& run);

}  // namespace tspec

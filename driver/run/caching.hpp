// What a run does before and after its tests so that passes can be reused.
#pragma once

#include "driver/workspace.hpp"
#include "runtime/scheduling/executor.hpp"

namespace tspec {

// Resolves each IMAGE. Throws UserError.
void pin_images(const Plan& plan, AttemptOptions& attempt);
// Sets up the pass cache. Tests that must be repeated, as with --repeat, are not cached.
void open_cache(const Workspace& workspace, const Plan& plan, RunOptions& run_options);

void remember_passes(const Workspace& workspace, const RunResult& run);

}  // namespace tspec

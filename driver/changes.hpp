// --changed, --affected and --affected-by, and source files given in place of suites.
#pragma once

#include <optional>

#include "driver/workspace.hpp"
#include "tools/selection/affected.hpp"

namespace tspec {

// Each affected suite with the reason; nothing if no change was named. Throws UserError.
std::optional<Reasons> affected_suites(const SelectionOptions& options, const Workspace& workspace);

// Moves arguments that are source files matched by PATHS, rather than suites, to --affected.
void take_sources_as_affected(InputOptions& options, SelectionOptions& selection);

}  // namespace tspec

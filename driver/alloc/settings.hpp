// The model and the number of shards: from the command line, or else from the ALLOCATION block.
#pragma once

#include "driver/alloc/commands.hpp"
#include "driver/workspace.hpp"
#include "tools/allocation/model.hpp"
#include "tools/allocation/planner.hpp"

namespace tspec {

// The project's ALLOCATION block, with the model's path resolved.
Allocation settings_of(const Workspace& workspace);
// The same for the project of the working folder, if there is one. It reads no suite.
Allocation project_settings(Notices& notices);

// With --model and --target in place of MODEL and TARGET.
Allocation overridden(Allocation settings, const SizeOptions& size);

std::chrono::nanoseconds read_time(const std::string& written, std::string_view option);

// Empty if none is named. Throws UserError.
alloc::Model load_model(const Allocation& settings);
// Throws UserError if there is neither a count, nor a target and a model.
alloc::Size size_for(const Allocation& settings, std::optional<std::size_t> count);

}  // namespace tspec

// The files that past commits changed, as paths from the root.
#pragma once

#include "driver/alloc/commands.hpp"
#include "tools/selection/affected.hpp"

namespace tspec {

// From --changes, or else from git. Throws UserError.
std::vector<Changes> past_commits(const ReplayRequest& request, const std::string& root);

}  // namespace tspec

// Finds the expected files and golden folders that tests have left behind.
#pragma once

#include <string>
#include <vector>

#include "driver/workspace.hpp"

namespace tspec {

// What lies beside one that is in use, with the same extension, and is named by no suite. The paths
// start at the working folder.
std::vector<std::string> find_unused_files(Workspace& workspace);

}  // namespace tspec

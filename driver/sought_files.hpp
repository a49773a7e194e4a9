// The untracked files that a test may look for without opening them, which no watch would see.
#pragma once

#include <set>

#include "driver/untracked_files.hpp"

namespace tspec {

// By its name.
bool holds_settings(const std::filesystem::path& path);

// Settings, empty files, and what the suites name; only in the root, in `known_folders` and in
// folders that the suites name. Elsewhere, as among dependencies, no test would know what to seek.
std::vector<std::filesystem::path> sought_among(const UntrackedFiles& files,
                                                std::set<std::filesystem::path> known_folders,
                                                const Workspace& workspace);

}  // namespace tspec

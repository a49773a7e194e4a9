// Implements `tspec fmt`. Every function throws UserError.
#pragma once

#include <string>
#include <vector>

#include "base/diagnostics.hpp"

namespace tspec {

// The suites and project files that these files and folders stand for; by default the root's.
std::vector<std::string> files_to_format(std::vector<std::string> paths);

std::string formatted(const SourceFile& file, Notices& notices);
// Overwrites the file, unless it has changed since it was read.
void save_formatted(const SourceFile& file, std::string_view text);

}  // namespace tspec

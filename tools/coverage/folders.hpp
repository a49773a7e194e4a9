// Lists the files of a folder.
#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

namespace tspec::coverage {

// Whether a folder of this name holds a repository's data or other people's packages.
bool is_foreign_folder(std::string_view name);

// At any depth and sorted, with what git ignores. It enters no link, and skips what it cannot read.
std::vector<std::filesystem::path> files_under(const std::filesystem::path& folder);

// Sorted; only the folder's own. An empty extension stands for any.
std::vector<std::filesystem::path> files_in(const std::filesystem::path& folder,
                                            std::string_view extension = {});

}  // namespace tspec::coverage

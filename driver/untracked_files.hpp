// The files that tests may use and that no commit vouches for.
#pragma once

#include <filesystem>
#include <vector>

#include "driver/workspace.hpp"

namespace tspec {

struct UntrackedFiles {
  std::filesystem::path top;  // of the checkout, or else the root
  std::filesystem::path root;
  std::vector<std::filesystem::path>
      programs;                                // with sources and settings, which no test need open
  std::vector<std::filesystem::path> data;     // or logs, or reports; and links to folders
  std::vector<std::filesystem::path> folders;  // all but the next
  std::vector<std::filesystem::path>
      bytecode_folders;  // Python's, which it reads in place of sources
  // Of all these, the ones that a test may look for without opening them.
  std::vector<std::filesystem::path> sought;
};

// A folder in which git, tspec or Python keeps its state.
bool is_left_unlisted(const std::filesystem::path& path);

UntrackedFiles untracked_files_of(const Workspace& workspace, const Plan& plan);

}  // namespace tspec

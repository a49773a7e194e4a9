// Asks git which files have changed since the merge base with another commit.
#pragma once

#include <filesystem>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace tspec {

class GitCannotAnswer : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Absolute paths, with uncommitted and untracked files and both names of a rename. Without `ref`,
// the remote's default branch is used, or else main or master.
std::vector<std::filesystem::path> changed_files(const std::string& folder,
                                                 const std::optional<std::string>& ref);

}  // namespace tspec

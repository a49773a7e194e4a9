// Which suites a set of changed files affects. When in doubt, a suite is affected.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "runtime/plan/ownership.hpp"

namespace tspec {

// Paths start at the root. One that ends in / is a folder, in which anything may have changed.
using Changes = std::vector<std::string>;

struct Reason {
  std::string path;  // the changed file that selects the suite, if any
  std::string text;
};
using Reasons = std::map<const SourceFile*, Reason>;

// Takes time in proportion to the patterns and the changes, not to their product.
Reasons find_affected(const Ownership& ownership, const Changes& changes);

// Whether the PATHS of any suite match `path`.
bool is_claimed(const Ownership& ownership, const std::string& path);

// Whether a test of any suite reads it.
bool is_read_by_a_test(const Ownership& ownership, const std::string& path);

// Asks git which files have changed since the merge base with another commit.
class GitCannotAnswer : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Absolute paths, with uncommitted and untracked files and both names of a rename. Without `ref`,
// the remote's default branch is used, or else main or master.
std::vector<std::filesystem::path> changed_files(const std::string& folder,
                                                 const std::optional<std::string>& ref);

// Where lines were only deleted, `last` is the line before them and `first` the line after.
struct LineRange {
  std::size_t first = 0;
  std::size_t last = 0;
};

// For each of these paths from `folder`. All lines of a file that git does not watch are changed.
std::map<std::string, std::vector<LineRange>> changed_lines(const std::string& folder,
                                                            const std::optional<std::string>& ref,
                                                            const std::vector<std::string>& paths);

}  // namespace tspec

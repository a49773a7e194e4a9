// The files that stored mutation results depend on, and checksums to detect changes to them.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "tools/mutation/copies/tree.hpp"

namespace tspec::mutation {

// The user's files behind the paths that were opened, or all files if those are unknown. A
// directory ends in a slash.
std::set<std::string> files_that_matter(const std::optional<std::set<std::string>>& opened,
                                        const Listing& files,
                                        const std::set<std::string>& products);
// Links, and the sources that an incremental build may have used without opening them.
std::set<std::string> files_used_unseen(const Listing& files,
                                        const std::set<std::string>& products);
// The files that these build files name, alone or by a pattern. Where a target is up to date, make
// has only looked at the times of those that it is made from.
std::set<std::string> files_named_in(const std::set<std::string>& build_inputs,
                                     const std::string& top, const Listing& files);

// Cached checksums: each file is read once.
class Fingerprints {
 public:
  // `top` is the root or a copy of it.
  Fingerprints(std::string top, std::string root) : top_(std::move(top)), root_(std::move(root)) {}

  // Empty if it cannot be read. For a directory, only the names of its source files count, so that
  // a new test file is a change but a new log or report is not. For a link that leaves the root,
  // the sizes and times of all that lies behind it count.
  const std::string& of(const std::string& path);

 private:
  std::string top_;
  std::string root_;
  std::map<std::string, std::string> known_;
};

}  // namespace tspec::mutation

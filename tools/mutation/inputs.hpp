// The files that a result depends on, and whether they are still as they were.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "tools/mutation/copies/tree.hpp"

namespace tspec::mutation {

// From the paths that the clean build and tests opened; without those, all files. A folder ends in
// a slash.
std::set<std::string> files_that_matter(const std::optional<std::set<std::string>>& opened,
                                        const Listing& files,
                                        const std::set<std::string>& products);

// Reads each file once.
class Fingerprints {
 public:
  explicit Fingerprints(std::string top) : top_(std::move(top)) {}

  // Empty if it cannot be read. Of a folder only the names of the source files in it count, so that
  // a new test file is a change, and a log or a report is none.
  const std::string& of(const std::string& path);

 private:
  std::string top_;
  std::map<std::string, std::string> known_;
};

}  // namespace tspec::mutation

// Which files a project has. A build or test may ask whether a file is there, or executable,
// without opening it, so stored results rest on this too.
#pragma once

#include <sys/types.h>

#include <map>
#include <set>
#include <string>

namespace tspec::mutation {

struct Layout {
  // By path from the root: its kind, its owner's rights, and in the lowest bit whether it is empty.
  std::map<std::string, mode_t> modes;
  std::set<std::string> outputs;  // what builds and tspec itself have made

  // Returns the paths that have come, gone or changed their mode, but no output or editor's
  // file. Throws std::runtime_error if the root is too large.
  std::set<std::string> update(const std::string& root);
};

}  // namespace tspec::mutation

// Which files a project has. A build or test may ask whether a file is there, executable or large,
// without opening it, so stored results rest on this too.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <map>
#include <set>
#include <string>

#include "tools/mutation/setup.hpp"

namespace tspec::mutation {

// All paths are from the root.
struct Layout {
  struct File {
    mode_t mode = 0;  // its kind and its owner's rights
    std::int64_t size = 0;
  };
  enum class Change { Size, Other };

  std::map<std::string, File> files;
  std::set<std::string> outputs;  // what builds and tspec itself have made

  // Returns what has changed, but no output or backup, and no folder whose files tell of that.
  // Throws std::runtime_error if the root is too large.
  std::map<std::string, Change> update(const Setup& setup);
};

}  // namespace tspec::mutation

// The temporary folder that holds a run's copies, and goes away however the run ends.
#pragma once

#include <sys/types.h>

#include <string>

#include "base/descriptor.hpp"

namespace tspec::mutation {

class Scratch {
 public:
  // Somewhere outside `root`. Also removes what runs that lost all their processes left there.
  explicit Scratch(const std::string& root);
  Scratch(const Scratch&) = delete;
  // Waits for the removal, which waits for all forks of this process.
  ~Scratch();

  const std::string& path() const { return path_; }

 private:
  std::string path_;
  Descriptor in_use_;  // the janitor waits for its last copy to be closed
  pid_t janitor_ = 0;
};

}  // namespace tspec::mutation

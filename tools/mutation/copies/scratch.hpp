// The temporary directory for a run's project copies. A cleanup process removes it after any exit.
#pragma once

#include <sys/types.h>

#include <string>

#include "base/descriptor.hpp"

namespace tspec::mutation {

class Scratch {
 public:
  // Creates it outside `root`. Also removes leftovers of runs whose processes were all killed.
  explicit Scratch(const std::string& root);
  Scratch(const Scratch&) = delete;
  // Waits for the removal, which waits for all forks of this process.
  ~Scratch();

  const std::string& path() const { return path_; }

 private:
  std::string path_;
  Descriptor in_use_;  // the cleanup process waits until all copies of it are closed
  pid_t janitor_ = 0;
};

}  // namespace tspec::mutation

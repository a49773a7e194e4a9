// A keeper is a small subreaper process, the parent of one background command. It adopts that
// command's orphans, so daemons can be attributed to it, and exits when all of them have.
#pragma once

#include "base/descriptor.hpp"
#include "runtime/process/child.hpp"

namespace tspec {

struct Kept {
  Child keeper;  // its exit code is the signal that crashed any of them, or 0
  pid_t command;
  Descriptor report;  // gives an ExitReport when the command ends
};

// Throws std::runtime_error.
Kept start_kept(const Launch& launch);

}  // namespace tspec

// A keeper is a small process above a background command. It adopts whatever that command leaves
// behind, so even a daemon is known to be that command's, and it ends when they all have.
#pragma once

#include "runtime/process/launcher.hpp"
#include "runtime/support/descriptor.hpp"

namespace tspec {

struct Kept {
  Child keeper;
  pid_t command;
  Descriptor report;  // gives an ExitReport when the command ends
};

// Throws std::runtime_error.
Kept start_kept(const Launch& launch);

}  // namespace tspec

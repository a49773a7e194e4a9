// A keeper is a small process above a background command. It adopts whatever that command leaves
// behind, so even a daemon is known to be that command's, and it ends when they all have.
#pragma once

#include "base/descriptor.hpp"
#include "runtime/process/child.hpp"

namespace tspec {

struct Kept {
  Child keeper;  // exits with the signal of a fault that one of them died of, or else with 0
  pid_t command;
  Descriptor report;  // gives an ExitReport when the command ends
};

// Throws std::runtime_error.
Kept start_kept(const Launch& launch);

}  // namespace tspec

// Starts a command on a terminal whose session another process leads, as a person's shell does.
// When a leader ends, the kernel hangs up on the rest, and `>(tee)` would lose its last output.
#pragma once

#include "base/linux/spawn.hpp"

namespace tspec {

// The leader is a child of the caller too. It ends when the command's process group has.
inline constexpr const char* kSessionLeaderName = "tspec-terminal";

// As posix_spawnp: gives 0 or an errno. The command leads the terminal's foreground group.
int spawn_on_terminal(pid_t& pid, const char* program, const Launch& launch, char* const* arguments,
                      char* const* environment);

}  // namespace tspec

// Restricts this process and its future children with Landlock. Reading is never restricted.
#pragma once

#include <set>
#include <string>
#include <vector>

namespace tspec {

struct Confinement {
  std::vector<std::string> writable;  // files, Unix sockets, and folders with all under them
  std::set<int> ports;                // for outgoing TCP connections
};

enum class LandlockSupport { None, WithoutTruncate, AllWrites };

LandlockSupport landlock_support();

// Permanent. Harmless devices such as /dev/null stay writable. Connections, and signals to other
// processes, are restricted only if the kernel can do that. Throws std::system_error.
void confine(const Confinement& confinement);

// The ports that the kernel hands out for port 0, except those on which a server listens now.
std::set<int> unused_ephemeral_ports();

}  // namespace tspec

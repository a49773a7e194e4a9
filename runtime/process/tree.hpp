// The processes below a process, as /proc shows them, and signals to them.
#pragma once

#include <sys/types.h>

#include <functional>
#include <string>
#include <vector>

namespace tspec {

struct ProcessInfo {
  pid_t pid = 0;
  pid_t parent = 0;
  pid_t group = 0;
  pid_t session = 0;
  char state = '?';  // R running, S asleep, Z ended, ...
  std::string name;  // at most 15 bytes

  std::vector<std::string> arguments() const;
};

// Makes this process the parent of every orphan below it. Throws std::runtime_error if /proc
// cannot tell who they are.
void adopt_orphans();

// Ended children that are not reaped yet count too.
bool has_children();

// Also of one that has ended, until it is reaped.
std::string process_name(pid_t pid);

using ProcessFilter = std::function<bool(const ProcessInfo&)>;

// Parents come before their children. What `spared` accepts is left out with all below it.
std::vector<ProcessInfo> descendants(pid_t ancestor, const ProcessFilter& spared = {});

// Signals each once, by group where it can, so that none escapes by forking meanwhile.
void signal_all(const std::vector<ProcessInfo>& processes, int signal);

}  // namespace tspec

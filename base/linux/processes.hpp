// Lists (from /proc), reaps and signals descendant processes.
#pragma once

#include <sys/types.h>

#include <csignal>
#include <functional>
#include <string>
#include <vector>
#include "base/descriptor.hpp"

namespace tspec {

struct ProcessInfo {
  pid_t pid = 0;
  pid_t parent = 0;
  pid_t group = 0;
  pid_t session = 0;
  char state = '?';  // R running, S sleeping, Z zombie, ...
  std::string name;  // at most 15 bytes

  std::vector<std::string> arguments() const;
};

// How a command ended, as a parent reports it.
struct ExitReport {
  int status = 0;
  std::int64_t max_rss = 0;  // bytes
  std::int64_t nanoseconds = 0;
};

// Makes this process a subreaper, so that orphaned descendants become its children. Throws
// std::runtime_error if /proc cannot list them.
void adopt_orphans();

// Includes zombies.
bool has_children();

// A descriptor that is readable when a child has ended. Blocks SIGCHLD and SIGCONT.
Descriptor open_child_events();
bool take_child_event(int events);
// Peeks at an exited child without reaping it. `si_pid` is 0 if there is none.
siginfo_t next_ended_child();
ExitReport reap_child(pid_t pid);
// Whether this process has been suspended, as by Ctrl-Z, since the last call.
bool was_continued();

// Memory in use that no file backs, in bytes. Virtual size would be huge for Node and sanitizers.
std::int64_t memory_of(pid_t process);

// Whether it catches or ignores the signal.
bool handles_signal(pid_t process, int signal);

// Also works for a zombie.
std::string process_name(pid_t pid);

using ProcessFilter = std::function<bool(const ProcessInfo&)>;

// Parents come before children. A process that `spared` accepts is omitted with its subtree.
std::vector<ProcessInfo> descendants(pid_t ancestor, const ProcessFilter& spared = {});

// Signals each once, by group where it can, so that none escapes by forking meanwhile.
void signal_all(const std::vector<ProcessInfo>& processes, int signal);

}  // namespace tspec

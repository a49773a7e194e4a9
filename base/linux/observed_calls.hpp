// Sees which files and sockets a process and its descendants ask for, through seccomp's user
// notification. Each call is held until it has been looked at, and then goes on unchanged.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/descriptor.hpp"

namespace tspec {

// What one system call is about to do with one path or address.
struct Access {
  enum class Kind {
    Look,     // learns whether it is there, or where a link leads
    Enter,    // makes it the current folder
    Examine,  // learns its size and time too
    Read,
    Run,
    Update,  // opens it to read and perhaps write
    Write,
    Create,  // fails if it is there
    Change,  // removes it, or sets its attributes
    Move,    // from or to there
    Link,    // makes a symbolic link, whose target is the subject
    Bind,    // for these three the subject is "port 80", "@name", a socket's path, or "host:port"
    Listen,
    Connect,
    Talk,     // to something in the kernel that others share; the subject names the call
    Escape,   // after this, accesses may go unseen; the subject says why
    Sandbox,  // installs a filter of its own, which may not work under this one
  };

  Kind kind;
  std::string subject;  // a path is absolute
  bool follows_link = true;
  bool may_create = false;
  pid_t thread = 0;
};

class AccessListener {
 public:
  virtual ~AccessListener() = default;

  virtual void see(const Access& access) = 0;
  // If not, of the paths that lead down from the thread's current folder it sees only programs.
  virtual bool minds_current_folder(pid_t thread) const = 0;
};

// Whether this process could be observed. If not, why.
std::optional<std::string> obstacle_to_observing();

// From now on this process is observed, by whoever makes a CallObserver of the socket's other end.
// Throws std::system_error.
void submit_to_observer(int socket);

// Says that no more calls will come.
void leave_observer();

bool is_observed();
// Whether this process is observed, and a thread with this /proc/PID/syscall may be held for that.
bool may_be_held(std::string_view current_call);

class CallObserver {
 public:
  // Throws std::system_error.
  explicit CallObserver(int socket);

  CallObserver(const CallObserver&) = delete;
  ~CallObserver();

  // Shows what the next held call is about to do, and then lets it go on. False if none came
  // within a moment, or if it was that of leave_observer().
  bool pass_call(AccessListener& listener);
  bool has_left() const { return has_left_; }

  // A signal can interrupt a held call, which may then fail with EINTR, unseen. This tells of those
  // before the latest call.
  bool has_missed_call() const { return has_missed_call_; }
  // Whether set-uid programs lose their privileges for being observed.
  bool withholds_privileges() const { return withholds_privileges_; }

 private:
  Descriptor listener_;
  std::optional<std::uint64_t> next_id_;
  bool has_left_ = false;
  bool has_missed_call_ = false;
  bool withholds_privileges_ = false;
};

}  // namespace tspec

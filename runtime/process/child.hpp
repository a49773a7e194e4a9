#pragma once

#include <memory>

#include "base/descriptor.hpp"
#include "base/linux/spawn.hpp"

namespace tspec {

// A child's Boost.Process handle. Dropping it neither waits nor kills.
class Child {
 public:
  explicit Child(pid_t pid);
  Child(Child&&) noexcept;
  Child& operator=(Child&&) noexcept;
  ~Child();

  static Child start(const Launch& launch) { return Child(spawn(launch)); }

  pid_t id() const;
  // The wait status, if the child has exited. Returned only once.
  std::optional<int> try_reap();
  void kill_and_reap();

 private:
  struct Handle;
  std::unique_ptr<Handle> handle_;
};

// A keeper is a small subreaper process, the parent of one background command. It adopts that
// command's orphans, so daemons can be attributed to it, and exits when all of them have.
struct Kept {
  Child keeper;  // its exit code is the signal that crashed any of them, or 0
  pid_t command;
  Descriptor report;  // gives an ExitReport when the command ends
};

// Throws std::runtime_error.
Kept start_kept(const Launch& launch);

}  // namespace tspec

#pragma once

#include <memory>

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

}  // namespace tspec

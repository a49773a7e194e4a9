// Sets the process's umask until the end of a scope.
#pragma once

#include <sys/stat.h>

namespace tspec {

class ScopedUmask {
 public:
  explicit ScopedUmask(mode_t mask) : earlier_(umask(mask)) {}
  ScopedUmask(const ScopedUmask&) = delete;
  ~ScopedUmask() { umask(earlier_); }

 private:
  mode_t earlier_;
};

}  // namespace tspec

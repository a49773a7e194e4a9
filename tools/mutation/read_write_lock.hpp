// A cross-process reader-writer lock, so that a SERIAL or LOCK test runs while no other job does.
#pragma once

#include <string>

#include "base/descriptor.hpp"

namespace tspec::mutation {

class ReadWriteLock {
 public:
  // Every job makes its own, with the same folder.
  explicit ReadWriteLock(const std::string& folder);

  // Waits. Does nothing if this job holds it exclusively already.
  void take(bool is_exclusive);
  void unlock();

 private:
  Descriptor queue_;  // prevents writer starvation
  Descriptor lock_;
  bool is_exclusive_ = false;
};

}  // namespace tspec::mutation

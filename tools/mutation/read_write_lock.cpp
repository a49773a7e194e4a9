#include "tools/mutation/read_write_lock.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

namespace tspec::mutation {
namespace {

Descriptor open_lock(const std::string& path) {
  return Descriptor(
      checked(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600), "cannot write " + path));
}

void lock(const Descriptor& file, int operation) {
  checked(static_cast<int>(TEMP_FAILURE_RETRY(flock(file.get(), operation))),
          "cannot wait for a turn");
}

}  // namespace

ReadWriteLock::ReadWriteLock(const std::string& folder)
    : queue_(open_lock(folder + "/queue")), lock_(open_lock(folder + "/floor")) {}

void ReadWriteLock::take(bool is_exclusive) {
  if (is_exclusive_) return;
  unlock();
  lock(queue_, LOCK_EX);
  lock(lock_, is_exclusive ? LOCK_EX : LOCK_SH);
  lock(queue_, LOCK_UN);
  is_exclusive_ = is_exclusive;
}

void ReadWriteLock::unlock() {
  lock(lock_, LOCK_UN);
  is_exclusive_ = false;
}

}  // namespace tspec::mutation

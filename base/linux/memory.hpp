// Memory that a process shares with its forks.
#pragma once

#include <sys/mman.h>

#include <cstddef>

#include "base/descriptor.hpp"

namespace tspec {

// A zero-initialised array in an anonymous shared mapping.
template <typename Item>
class SharedMemory {
 public:
  explicit SharedMemory(std::size_t count)
      : size_(count * sizeof(Item)),
        start_(mmap(nullptr, size_, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0)) {
    checked(start_ == MAP_FAILED ? -1 : 0, "cannot share memory with a child");
  }
  SharedMemory(const SharedMemory&) = delete;
  ~SharedMemory() { munmap(start_, size_); }

  Item& operator[](std::size_t index) const { return static_cast<Item*>(start_)[index]; }

 private:
  std::size_t size_;
  void* start_;
};

}  // namespace tspec

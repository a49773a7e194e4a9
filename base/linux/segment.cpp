#include "base/linux/segment.hpp"

#include <sys/mman.h>
#include <sys/shm.h>
#include <unistd.h>

#include <cstdlib>
#include <string>

#include "base/descriptor.hpp"

namespace tspec {

Segment::Segment(std::size_t size)
    : size_(size),
      id_(checked(shmget(IPC_PRIVATE, size, IPC_CREAT | SHM_NORESERVE | 0600),
                  "cannot share memory")),
      start_(shmat(id_, nullptr, 0)) {
  shmctl(id_, IPC_RMID, nullptr);
  checked(start_ == MAP_FAILED ? -1 : 0, "cannot share memory");
}

Segment::~Segment() { shmdt(start_); }

std::size_t Segment::touched_size() const {
  const auto page = static_cast<std::size_t>(getpagesize());
  std::string pages(size_ / page, '\1');
  mincore(start_, size_, reinterpret_cast<unsigned char*>(pages.data()));
  return (pages.find_last_not_of('\0') + 1) * page;
}

void* attach_segment(const char* variable) {
  const char* id = std::getenv(variable);
  void* start = id ? shmat(std::atoi(id), nullptr, 0) : nullptr;
  return start == MAP_FAILED ? nullptr : start;
}

}  // namespace tspec

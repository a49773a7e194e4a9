#pragma once

#include <sys/types.h>

#include <vector>

namespace tspec {

// Processes that only keep the processors busy, until this object or this process ends.
class CpuLoad {
 public:
  // Throws std::system_error.
  explicit CpuLoad(std::size_t loops);
  CpuLoad(const CpuLoad&) = delete;
  ~CpuLoad();

 private:
  CpuLoad() = default;

  std::vector<pid_t> processes_;
};

}  // namespace tspec

#include "base/linux/cpu_load.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "base/linux/spawn.hpp"

namespace tspec {

// Each is in a session of its own, like a test's command, since Linux may share time by session.
CpuLoad::CpuLoad(std::size_t loops) : CpuLoad() {
  const auto spin = [parent = getpid()] {
    while (getppid() == parent) continue;
  };
  while (processes_.size() < loops) processes_.push_back(spawn({.folder = "/", .body = spin}));
}

CpuLoad::~CpuLoad() {
  for (const pid_t process : processes_) kill(process, SIGKILL);
  for (const pid_t process : processes_) TEMP_FAILURE_RETRY(waitpid(process, nullptr, 0));
}

}  // namespace tspec

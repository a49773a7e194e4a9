// A keeper is a small subreaper process, the parent of one background command. It adopts that
// command's orphans, so daemons can be attributed to it, and exits when all of them have.
#include "runtime/process/child.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <stdexcept>

#include "base/linux/processes.hpp"
#include "base/linux/system.hpp"
#include "runtime/process/exit.hpp"

namespace tspec {
namespace {

struct StartReport {
  pid_t pid = -1;
  std::array<char, 1024> problem{};
};

[[noreturn]] void keep(const Launch& launch, int report) {
  StartReport started;
  try {
    adopt_orphans();
    started.pid = spawn(launch);
  } catch (const std::exception& error) {
    std::strncpy(started.problem.data(), error.what(), started.problem.size() - 1);
  }
  // Holding the worker's descriptors would hide its death, and the end of the command's output.
  close_descriptors(0, report - 1);
  close_descriptors(report + 1);
  bool is_heard = write(report, &started, sizeof started) > 0;
  ExitReport ended;
  int fault = 0;
  for (pid_t pid = 0; (pid = wait(&ended.status)) > 0 || errno == EINTR;) {
    if (pid == started.pid && is_heard) is_heard = write(report, &ended, sizeof ended) > 0;
    if (pid > 0 && WIFSIGNALED(ended.status) && is_fault(WTERMSIG(ended.status)))
      fault = WTERMSIG(ended.status);
  }
  _exit(fault);
}

}  // namespace

Kept start_kept(const Launch& launch) {
  Pipe pipe = make_pipe();
  const pid_t pid = checked(fork(), "cannot start a background command");
  if (pid == 0) keep(launch, pipe.write.get());
  Child keeper(pid);
  pipe.write.close();
  StartReport started;
  if (TEMP_FAILURE_RETRY(read(pipe.read.get(), &started, sizeof started)) <= 0 || started.pid < 0) {
    keeper.kill_and_reap();
    throw std::runtime_error(started.problem.data());
  }
  return {std::move(keeper), started.pid, std::move(pipe.read)};
}

}  // namespace tspec

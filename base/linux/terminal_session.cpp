#include "base/linux/terminal_session.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <thread>

#include "base/linux/system.hpp"

namespace tspec {
namespace {

using namespace std::chrono_literals;

struct Start {
  const char* program;
  const Launch& launch;
  char* const* arguments;
  char* const* environment;
  int terminal = -1;
  int error = 0;
};

struct StartReport {
  pid_t pid = -1;
  int error = ECHILD;
};

// Shares the leader's memory until it is replaced.
int become_command(void* argument) {
  Start& start = *static_cast<Start*>(argument);
  setpgid(0, 0);
  tcsetpgrp(start.terminal, getpid());
  for (int fd = 0; fd < 3; ++fd) dup2(start.terminal, fd);
  const bool is_metered = start.launch.meter_report >= 0;
  if (is_metered) {
    dup2(start.launch.meter_report, kMeterReport);
    fcntl(kMeterReport, F_SETFD, 0);
  }
  close_descriptors(is_metered ? kMeterReport + 1 : 3);
  // sigaction refuses the C library's own two signals.
  constexpr std::array<std::uint64_t, 4> kDefaultAction{};
  for (int signal = 1; signal < NSIG; ++signal)
    syscall(SYS_rt_sigaction, signal, kDefaultAction.data(), nullptr, sizeof(std::uint64_t));
  unblock_all_signals();
  if (chdir(start.launch.folder.c_str()) == 0) {
    // execvpe would give a script that has no #! line to sh.
    const auto execute = std::strchr(start.program, '/') ? execve : execvpe;
    execute(start.program, start.arguments, start.environment);
  }
  start.error = errno;
  return 1;
}

void outlast(pid_t command, int handle) {
  pollfd ended{handle, POLLIN, 0};
  TEMP_FAILURE_RETRY(poll(&ended, 1, -1));
  for (auto pause = 50us; kill(-command, 0) == 0; pause = std::min(pause * 2, 5000us))
    std::this_thread::sleep_for(pause);
}

[[noreturn]] void lead_session(Start start, int report) {
  sigset_t all;
  sigfillset(&all);
  // If the terminal is closed, this process ends, and the kernel passes the hang-up on.
  sigdelset(&all, SIGHUP);
  std::signal(SIGHUP, SIG_DFL);
  sigprocmask(SIG_SETMASK, &all, nullptr);
  prctl(PR_SET_NAME, kSessionLeaderName);
  setsid();
  start.terminal = open(start.launch.terminal.c_str(), O_RDWR);
  alignas(16) std::array<char, std::size_t{1} << 18> stack;
  int handle = -1;
  // As a sibling, the command is the caller's to reap.
  const pid_t pid =
      start.terminal < 0
          ? -1
          : clone(become_command, stack.data() + stack.size(),
                  CLONE_PARENT | CLONE_PIDFD | CLONE_VFORK | CLONE_VM | SIGCHLD, &start, &handle);
  const StartReport started{pid, pid < 0 ? errno : start.error};
  if (write(report, &started, sizeof started) < 0 || started.error != 0) _exit(0);
  // Holding the caller's descriptors would hide its death, and the end of the command's output.
  dup2(handle, 0);
  close_descriptors(1);
  outlast(pid, 0);
  _exit(0);
}

}  // namespace

int spawn_on_terminal(pid_t& pid, const char* program, const Launch& launch, char* const* arguments,
                      char* const* environment) {
  Pipe pipe = make_pipe();
  const pid_t leader = fork();
  if (leader < 0) return errno;
  if (leader == 0) lead_session({program, launch, arguments, environment}, pipe.write.get());
  pipe.write.close();
  StartReport started;
  if (TEMP_FAILURE_RETRY(read(pipe.read.get(), &started, sizeof started)) < 0) return errno;
  pid = started.pid;
  if (started.error == 0) return 0;
  waitpid(leader, nullptr, 0);
  if (pid > 0) waitpid(pid, nullptr, 0);
  return started.error;
}

}  // namespace tspec

// Measures a command's peak memory. Linux counts the memory of the process that started a program
// into that program's peak, so the meter, a fresh and tiny copy of tspec, starts it instead.
#include "base/linux/processes.hpp"
#include "base/linux/spawn.hpp"
#include "base/linux/system.hpp"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstring>

namespace tspec {
namespace {

constexpr int kCannotStart = 127;

// `command` is the program, and then all its arguments.
[[noreturn]] void become_command(char** command, bool leads_session) {
  if (leads_session) setsid();
  unblock_all_signals();
  close(kMeterReport);
  execvp(command[0], command + 1);
  std::perror(command[0]);
  _exit(kCannotStart);
}

// Runs ahead of all other start-up code, whose memory would set a floor under every measurement.
[[gnu::constructor(101)]] void meter_if_asked(int argc, char** argv) {
  if (argc < 3 || std::strcmp(argv[0], meter_name()) != 0) return;
  sigset_t all;
  sigfillset(&all);
  sigprocmask(SIG_SETMASK, &all, nullptr);
  const bool leads_session = getsid(0) == getpid();
  const auto start = std::chrono::steady_clock::now();
  const pid_t pid = fork();
  if (pid == 0) become_command(argv + 1, leads_session);
  ExitReport report;
  rusage usage{};
  if (pid < 0 || wait4(pid, &report.status, 0, &usage) < 0) _exit(kCannotStart);
  report.nanoseconds = (std::chrono::steady_clock::now() - start).count();
  report.max_rss = usage.ru_maxrss * 1024;
  _exit(write(kMeterReport, &report, sizeof report) == sizeof report ? 0 : kCannotStart);
}

}  // namespace

const char* meter_name() { return "tspec-meter"; }

}  // namespace tspec

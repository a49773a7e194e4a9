#include "runtime/process/exit.hpp"

#include <fmt/core.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <csignal>

namespace tspec {
namespace {

constexpr int kSignalBase = 128;
constexpr int kNotExecutable = 126;
constexpr int kNotFound = 127;

}  // namespace

bool is_fault(int signal) {
  return std::ranges::count(std::array{SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP, SIGSYS},
                            signal) > 0;
}

Exit Exit::from_wait_status(int status) {
  if (WIFSIGNALED(status)) return {kSignalBase + WTERMSIG(status), WTERMSIG(status)};
  return {WEXITSTATUS(status)};
}

// 129 would be SIGHUP, but git and others use it for a usage error.
int Exit::fatal_signal() const {
  if (signal != 0) return signal;
  return code > kSignalBase + SIGHUP && code <= kSignalBase + SIGSYS ? code - kSignalBase : 0;
}

bool Exit::is_shell_error() const {
  return failure && failure->kind == bash::Failure::Kind::ShellError;
}

bool Exit::is_orderly() const {
  return fatal_signal() == 0 && code != kNotExecutable && code != kNotFound && !is_shell_error();
}

bool Exit::was_asked_to_stop() const {
  return std::ranges::count(std::array{SIGHUP, SIGINT, SIGPIPE, SIGTERM}, code - kSignalBase) > 0;
}

std::string Exit::describe() const {
  if (failure && !failure->cause.empty()) return "could not do its work";
  if (is_shell_error()) return "met an error of the shell's own";
  if (signal != 0) return fmt::format("was killed by {}", signal_name(signal));
  if (code == kNotFound) return "was not found (exit code 127)";
  if (code == kNotExecutable) return "could not be executed (exit code 126)";
  if (fatal_signal() == 0) return fmt::format("exited with {}", code);
  return fmt::format("was killed by {} (exit code {})", signal_name(fatal_signal()), code);
}

std::string Exit::describe(std::string_view subject) const {
  if (failure && failure->stage > 0) return fmt::format("stage {} {}", failure->stage, describe());
  return fmt::format("{} {}", subject, describe());
}

}  // namespace tspec

#include <fcntl.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <exception>

#include "base/linux/system.hpp"
#include "base/variables.hpp"
#include "cli/presentation.hpp"
#include "cli/stream.hpp"
#include "cli/subcommand.hpp"
#include "driver/options.hpp"
#include "driver/queue.hpp"
#include "runtime/scheduling/interrupts.hpp"

namespace {

using namespace tspec;

// Undoes what the parent may have left behind that would confuse pipes or waiting.
void prepare_process() {
  for (int fd = 0; fd <= 2; ++fd) {
    if (fcntl(fd, F_GETFD) < 0) open("/dev/null", O_RDWR);
  }
  std::signal(SIGCHLD, SIG_DFL);
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  // Bazel's place for temporary files.
  if (const std::string folder = own_variable("TEST_TMPDIR"); !folder.empty())
    setenv("TMPDIR", folder.c_str(), 1);
  keep_freed_memory();
  unblock_all_signals();
}

Invocation parse_or_empty_reports(const std::vector<std::string>& words) try {
  return parse_command_line(words);
} catch (const std::exception&) {
  empty_stale_reports(words);
  throw;
}

int invoke(const std::vector<std::string>& words) try {
  const Invocation invocation = parse_or_empty_reports(words);
  if (!invocation.action) return kAllWell;
  empty_stale_reports(words);
  return invocation.action();
} catch (const std::exception& error) {
  notices().error(error.what());
  return dynamic_cast<const NothingSelected*>(&error) ? kNothingSelected : kBadInput;
}

int with_output_failure(int code) {
  const int failure = standard_output().failure();
  if (failure == 0 || code >= kSignalled) return code;
  if (failure == EINTR) return kSignalled + interrupting_signal();
  if (failure == EPIPE) return kSignalled + SIGPIPE;
  notices().error(std::string("cannot write to stdout: ") + std::strerror(failure));
  return kBadInput;
}

}  // namespace

int main(int argc, char** argv) {
  prepare_process();
  // Nothing is buffered, and LLVM's static destructors are a noticeable part of a short run.
  std::quick_exit(with_output_failure(invoke(without_queue_password({argv + 1, argv + argc}))));
}

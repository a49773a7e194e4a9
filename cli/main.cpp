#include <fcntl.h>
#include <malloc.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <exception>

#include "cli/changes.hpp"
#include "cli/options.hpp"
#include "cli/reports/stale_reports.hpp"
#include "cli/stream.hpp"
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
  // The heap would otherwise shrink and grow again around each test.
  mallopt(M_TRIM_THRESHOLD, 8 << 20);
  mallopt(M_MMAP_THRESHOLD, 4 << 20);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
}

Options read_options_or_empty_reports(const std::vector<std::string>& words) try {
  return read_options(words);
} catch (const std::exception&) {
  empty_stale_reports(words);
  throw;
}

int dispatch(const std::vector<std::string>& words) {
  try {
    Options options = read_options_or_empty_reports(words);
    if (!options.command) return kAllWell;
    empty_stale_reports(words);
    if (options.selects_by_change) options = with_sources_as_affected(std::move(options));
    return options.command(options);
  } catch (const Refusal& refusal) {
    complain("error", refusal.what());
    return refusal.code;
  } catch (const std::exception& error) {
    complain("error", error.what());
    return kBadInput;
  }
}

int with_output_failure(int code) {
  const int failure = standard_output().failure();
  if (failure == 0 || code >= kSignalled) return code;
  if (failure == EINTR) return kSignalled + interrupting_signal();
  if (failure == EPIPE) return kSignalled + SIGPIPE;
  complain("error", std::string("cannot write to stdout: ") + std::strerror(failure));
  return kBadInput;
}

}  // namespace

int main(int argc, char** argv) {
  prepare_process();
  // Nothing is buffered, and LLVM's static destructors are a noticeable part of a short run.
  std::quick_exit(with_output_failure(dispatch({argv + 1, argv + argc})));
}

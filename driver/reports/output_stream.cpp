#include "driver/reports/output_stream.hpp"

#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <csignal>

#include "base/variables.hpp"
#include "runtime/scheduling/interrupts.hpp"

namespace tspec {

void OutputStream::write(std::string_view text) {
  constexpr int kPatienceMs = 1000;
  while (!text.empty() && failure_ == 0) {
    pollfd writable{fd_, POLLOUT, 0};
    const int ready = poll(&writable, 1, kPatienceMs);
    if (ready == 0 && interrupting_signal() != 0) failure_ = EINTR;
    if (ready <= 0) continue;
    const ssize_t count = ::write(fd_, text.data(), std::min<std::size_t>(text.size(), PIPE_BUF));
    if (count >= 0) text.remove_prefix(count);
    if (count < 0 && errno != EINTR && errno != EAGAIN) failure_ = errno;
    if (failure_ == EPIPE && fd_ <= STDERR_FILENO) interrupt_with(SIGPIPE);
  }
}

bool OutputStream::is_terminal() const { return isatty(fd_) && own_variable("TERM") != "dumb"; }

Palette OutputStream::palette() const {
  return {is_terminal() && own_variable("NO_COLOR").empty()};
}

std::size_t OutputStream::columns() const {
  winsize size{};
  ioctl(fd_, TIOCGWINSZ, &size);
  return size.ws_col;
}

}  // namespace tspec

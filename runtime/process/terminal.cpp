#include "runtime/process/terminal.hpp"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <termios.h>

#include <cstdlib>
#include <stdexcept>

#include "base/strings.hpp"

namespace tspec {

OutputEnds open_terminal(int like) {
  constexpr std::string_view kWhat = "cannot open a pseudo-terminal";
  constexpr int kFlags = O_RDWR | O_NOCTTY | O_CLOEXEC;
  OutputEnds terminal{Descriptor(checked(posix_openpt(kFlags), kWhat))};
  checked(unlockpt(terminal.reading.get()), kWhat);
  terminal.path = ptsname(terminal.reading.get());
  terminal.writing = Descriptor(checked(open(terminal.path.c_str(), kFlags), kWhat));

  termios modes{};
  checked(tcgetattr(terminal.writing.get(), &modes), kWhat);
  modes.c_lflag &= ~ECHO;
  modes.c_oflag &= ~OPOST;
  checked(tcsetattr(terminal.writing.get(), TCSANOW, &modes), kWhat);
  winsize size{.ws_row = 24, .ws_col = 80};
  ioctl(like, TIOCGWINSZ, &size);
  checked(ioctl(terminal.writing.get(), TIOCSWINSZ, &size), kWhat);
  return terminal;
}

std::string keystrokes_for(std::string_view input) {
  constexpr std::size_t kLongestLine = 4095;
  const auto lines = split(input, "\n");
  for (const std::string_view line : lines) {
    if (line.size() > kLongestLine) {
      throw std::runtime_error("a terminal would cut off a line of STDIN after 4,095 bytes");
    }
  }
  // In the middle of a line, the first Ctrl-D only sends that line.
  return std::string(input) + (lines.back().empty() ? "\x04" : "\x04\x04");
}

}  // namespace tspec

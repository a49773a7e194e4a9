#include "runtime/process/terminal.hpp"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <termios.h>

#include <cstdlib>
#include <stdexcept>

namespace tspec {

OutputEnds open_terminal(ScreenSize size, bool for_a_person) {
  constexpr std::string_view kWhat = "cannot open a pseudo-terminal";
  constexpr int kFlags = O_RDWR | O_NOCTTY | O_CLOEXEC;
  OutputEnds terminal{Descriptor(checked(posix_openpt(kFlags), kWhat))};
  checked(unlockpt(terminal.reading.get()), kWhat);
  terminal.path = ptsname(terminal.reading.get());
  terminal.writing = Descriptor(checked(open(terminal.path.c_str(), kFlags), kWhat));

  termios modes{};
  checked(tcgetattr(terminal.writing.get(), &modes), kWhat);
  if (for_a_person) {
    modes.c_iflag |= IUTF8;
  } else {
    modes.c_lflag &= ~ECHO;
    modes.c_oflag &= ~OPOST;
  }
  checked(tcsetattr(terminal.writing.get(), TCSANOW, &modes), kWhat);
  set_size(terminal.writing.get(), size);
  return terminal;
}

void set_size(int terminal, ScreenSize size) {
  const winsize sides{.ws_row = static_cast<unsigned short>(size.rows),
                      .ws_col = static_cast<unsigned short>(size.columns)};
  checked(ioctl(terminal, TIOCSWINSZ, &sides), "cannot set the terminal's size");
}

ScreenSize size_of(int terminal) {
  winsize sides{};
  ioctl(terminal, TIOCGWINSZ, &sides);
  return sides.ws_col > 0 ? ScreenSize{sides.ws_col, sides.ws_row} : ScreenSize{};
}

void require_typable(std::string_view line) {
  constexpr std::size_t kLongestLine = 4095;
  if (line.size() > kLongestLine + (line.ends_with('\n') ? 1 : 0))
    throw std::runtime_error("a terminal would cut off a line of input after 4,095 bytes");
}

}  // namespace tspec

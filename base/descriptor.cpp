#include "base/descriptor.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <system_error>

namespace tspec {

Descriptor::~Descriptor() {
  if (fd_ >= 0) ::close(fd_);
}

int checked(int result, std::string_view what) {
  if (result >= 0) return result;
  const int error = errno;
  throw std::system_error(error, std::generic_category(), std::string(what));
}

Pipe make_pipe() {
  std::array<int, 2> ends{};
  checked(pipe2(ends.data(), O_CLOEXEC), "cannot make a pipe");
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

Descriptor open_descriptor(const std::string& path, int flags) {
  return Descriptor(checked(open(path.c_str(), flags | O_CLOEXEC), "cannot open " + path));
}

void set_nonblocking(int fd) { checked(fcntl(fd, F_SETFL, O_NONBLOCK), "cannot set up a pipe"); }

void read_all(int fd, std::string_view what, const std::function<void(std::string_view)>& take) {
  std::array<char, 65536> buffer;
  while (const ssize_t count = TEMP_FAILURE_RETRY(::read(fd, buffer.data(), buffer.size())))
    take(std::string_view(buffer.data(), checked(static_cast<int>(count), what)));
}

void write_all(int fd, std::string_view bytes, std::string_view what) {
  while (!bytes.empty()) {
    const ssize_t count = TEMP_FAILURE_RETRY(::write(fd, bytes.data(), bytes.size()));
    bytes.remove_prefix(checked(static_cast<int>(count), what));
  }
}

}  // namespace tspec

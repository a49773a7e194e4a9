#include "driver/input.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <array>

#include "base/descriptor.hpp"
#include "driver/user_error.hpp"

namespace tspec {

std::string read_stream(const std::string& path, std::size_t limit) {
  const std::string name = path == "-" ? "stdin" : path;
  const std::string what = "cannot read " + name;
  const Descriptor file(
      checked(path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC), what));
  std::string text;
  std::array<char, 65536> buffer;
  while (const int count = checked(
             static_cast<int>(TEMP_FAILURE_RETRY(read(file.get(), buffer.data(), buffer.size()))),
             what)) {
    text.append(buffer.data(), count);
    if (text.size() > limit) throw UserError(fmt::format("{} is over {} MB", name, limit >> 20));
  }
  return text;
}

}  // namespace tspec

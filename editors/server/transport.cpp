#include "editors/server/transport.hpp"

#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cerrno>
#include <charconv>
#include <utility>

#include "base/source.hpp"
#include "base/strings.hpp"

namespace tspec::lsp {
namespace {

constexpr std::size_t kLongestHeader = 4096;
// Room for the largest suite, with its JSON escapes.
constexpr std::size_t kLongestBody = 4 * kMaxFileBytes;

// The name may follow the remains of a message whose length was wrong. 0 if it is no number.
std::optional<std::size_t> content_length(std::string line) {
  constexpr std::string_view kName = "content-length:";
  std::ranges::transform(line, line.begin(), [](unsigned char c) { return std::tolower(c); });
  const std::size_t name = line.rfind(kName);
  if (name == std::string::npos) return std::nullopt;
  const std::string_view digits = trim(std::string_view(line).substr(name + kName.size()));
  std::size_t length = 0;
  const bool is_number = std::from_chars(digits.begin(), digits.end(), length).ptr == digits.end();
  return is_number && length <= kLongestBody ? length : 0;
}

}  // namespace

bool MessageReader::fill() {
  buffer_.erase(0, std::exchange(start_, 0));
  std::array<char, 65536> bytes;
  while (true) {
    // The editor may have handed over a descriptor that does not block.
    pollfd readable{fd_, POLLIN, 0};
    poll(&readable, 1, -1);
    const ssize_t count = read(fd_, bytes.data(), bytes.size());
    if (count < 0 && (errno == EINTR || errno == EAGAIN)) continue;
    if (count > 0) buffer_.append(bytes.data(), count);
    return count > 0;
  }
}

std::optional<std::string> MessageReader::next_line() {
  while (!contains(unread(), "\n")) {
    start_ += unread().size() - std::min(unread().size(), kLongestHeader);
    if (!fill()) return std::nullopt;
  }
  const std::string_view line = unread().substr(0, unread().find('\n'));
  start_ += line.size() + 1;
  return std::string(trim(line));
}

std::optional<std::string> MessageReader::next() {
  std::size_t length = 0;
  for (bool has_headers = false;;) {
    const std::optional<std::string> line = next_line();
    if (!line) return std::nullopt;
    if (line->empty() && has_headers) break;
    has_headers |= !line->empty();
    length = content_length(*line).value_or(length);
  }
  while (unread().size() < length) {
    if (!fill()) return std::nullopt;
  }
  std::string body(unread().substr(0, length));
  start_ += length;
  return body;
}

bool MessageReader::has_more() const {
  pollfd readable{fd_, POLLIN, 0};
  return !trim(unread()).empty() || poll(&readable, 1, 0) > 0;
}

std::string with_header(std::string_view body) {
  return fmt::format("Content-Length: {}\r\n\r\n{}", body.size(), body);
}

}  // namespace tspec::lsp

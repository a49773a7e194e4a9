#include "runtime/process/channel.hpp"

#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>

namespace tspec {

std::pair<Socket, Socket> Socket::make_pair() {
  std::array<int, 2> ends{};
  checked(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()), "cannot start a worker");
  std::pair<Socket, Socket> pair;
  pair.first.socket_ = Descriptor(ends[0]);
  pair.second.socket_ = Descriptor(ends[1]);
  return pair;
}

// Each starts with its whole size.
void Socket::send_bytes(std::string bytes) {
  const std::size_t size = sizeof size + bytes.size();
  bytes.insert(0, reinterpret_cast<const char*>(&size), sizeof size);
  for (std::string_view rest = bytes; !rest.empty();) {
    const ssize_t count = TEMP_FAILURE_RETRY(send(fd(), rest.data(), rest.size(), MSG_NOSIGNAL));
    if (count < 0) return;
    rest.remove_prefix(count);
  }
}

std::optional<std::string> Socket::receive_bytes(bool waits) {
  for (;;) {
    std::size_t size = std::string::npos;
    if (received_.size() >= sizeof size) std::memcpy(&size, received_.data(), sizeof size);
    if (received_.size() >= size) {
      std::string bytes = received_.substr(sizeof size, size - sizeof size);
      received_.erase(0, size);
      return bytes;
    }
    if (is_closed()) return std::nullopt;
    std::array<char, 65536> buffer;
    const ssize_t count =
        TEMP_FAILURE_RETRY(recv(fd(), buffer.data(), buffer.size(), waits ? 0 : MSG_DONTWAIT));
    if (count < 0 && errno == EAGAIN) return std::nullopt;
    if (count <= 0) close();
    if (count > 0) received_.append(buffer.data(), count);
  }
}

}  // namespace tspec

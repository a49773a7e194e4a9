#include "runtime/process/ports.hpp"

#include <netinet/in.h>
#include <sys/socket.h>

#include <cstring>
#include <stdexcept>

#include "base/descriptor.hpp"

namespace tspec {
namespace {

template <typename Address>
sockaddr* generic(Address& address) {
  return reinterpret_cast<sockaddr*>(&address);
}

sockaddr_in loopback(int port) {
  return {.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
}

template <typename Address>
bool connects(int family, Address address) {
  const Descriptor client(socket(family, SOCK_STREAM | SOCK_CLOEXEC, 0));
  const timeval patience{.tv_usec = 200'000};
  setsockopt(client.get(), SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
  if (connect(client.get(), generic(address), sizeof address) != 0) return false;
  // With nothing listening, a socket that was given this very port connects to itself.
  Address own{};
  socklen_t size = sizeof own;
  getsockname(client.get(), generic(own), &size);
  return std::memcmp(&own, &address, sizeof own) != 0;
}

}  // namespace

int free_port(std::size_t share, std::size_t shares) {
  constexpr std::string_view kWhat = "cannot find a free port";
  for (std::size_t tries = 0; tries < 100 * shares; ++tries) {
    const Descriptor probe(checked(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0), kWhat));
    sockaddr_in address = loopback(0);
    socklen_t size = sizeof address;
    checked(bind(probe.get(), generic(address), size), kWhat);
    checked(getsockname(probe.get(), generic(address), &size), kWhat);
    const int port = ntohs(address.sin_port);
    // Linux hands out odd ports first, so the lowest bit says nothing.
    if (static_cast<std::size_t>(port / 2) % shares == share) return port;
  }
  throw std::runtime_error(std::string(kWhat));
}

bool port_answers(int port) {
  return connects(AF_INET, loopback(port)) ||
         connects(AF_INET6, sockaddr_in6{.sin6_family = AF_INET6,
                                         .sin6_port = htons(port),
                                         .sin6_addr = in6addr_loopback});
}

}  // namespace tspec

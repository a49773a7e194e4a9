// Typed messages between a process and its fork.
#pragma once

#include <optional>
#include <string>
#include <utility>

#include "base/descriptor.hpp"

namespace tspec {

// One end of a socket pair that carries whole messages.
class Socket {
 public:
  static std::pair<Socket, Socket> make_pair();

  int fd() const { return socket_.get(); }
  bool is_closed() const { return !socket_; }
  void close() { socket_.close(); }
  // Whether a part of a further message has been read already.
  bool has_more() const { return !received_.empty(); }

 protected:
  void send_bytes(std::string bytes);
  std::optional<std::string> receive_bytes(bool waits);

 private:
  Descriptor socket_;
  std::string received_;
};

// Defined in serialization.hpp. One file instantiates it for each type of message.
template <typename Message>
struct Codec {
  static std::string encode(const Message& message);
  static Message decode(const std::string& bytes);
};

template <typename Incoming, typename Outgoing>
class Channel : public Socket {
 public:
  explicit Channel(Socket socket) : Socket(std::move(socket)) {}

  // A closed peer is not an error here; the next receive() detects it.
  void send(const Outgoing& message) { send_bytes(Codec<Outgoing>::encode(message)); }

  // The next whole message. Without `waits`, only if it has arrived.
  std::optional<Incoming> receive(bool waits = false) {
    const std::optional<std::string> bytes = receive_bytes(waits);
    if (!bytes) return std::nullopt;
    return Codec<Incoming>::decode(*bytes);
  }
};

}  // namespace tspec

// One connection to Redis, through hiredis and OpenSSL.
#pragma once

#include <chrono>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "tools/queue/address.hpp"

namespace tspec::queue {

// The queue cannot be used. Its message is for the user.
class QueueError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// A new connection may do better. The last command may or may not have been carried out.
class ConnectionLost : public QueueError {
 public:
  using QueueError::QueueError;
};

using RedisCommand = std::vector<std::string>;
// The items of a list, or a single value. A nil is empty.
using RedisReply = std::vector<std::string>;

// Both the constructor and call() throw the errors above.
class Connection {
 public:
  // Connects and logs in. No single wait, then or later, is longer than `timeout`.
  Connection(const RedisAddress& address, std::chrono::milliseconds timeout);
  ~Connection();

  RedisReply call(const RedisCommand& command);

 private:
  struct Handles;

  void start_tls(const std::string& host);
  void send(const RedisCommand& command);

  std::unique_ptr<Handles> handles_;
};

}  // namespace tspec::queue

// Calls Redis, and connects again when the connection breaks.
#pragma once

#include <optional>

#include "tools/queue/connection.hpp"

namespace tspec::queue {

// A command may be carried out twice. Throws QueueError, whose message names the server.
class RedisClient {
 public:
  // Gives up on a server that has been out of reach for `patience`.
  RedisClient(RedisAddress address, std::chrono::milliseconds patience, std::string_view script)
      : address_(std::move(address)), patience_(patience), script_(script) {}

  RedisReply call(const RedisCommand& command);
  RedisReply run_script(const std::vector<std::string>& keys, std::vector<std::string> arguments);

  const RedisAddress& address() const { return address_; }

 private:
  RedisReply with_retries(const std::function<RedisReply(Connection&)>& use);

  RedisAddress address_;
  std::chrono::milliseconds patience_;
  std::string script_;
  std::string script_digest_;  // empty until the server has been reached
  std::optional<Connection> connection_;
};

}  // namespace tspec::queue

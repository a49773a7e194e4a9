#include "tools/queue/redis_client.hpp"

#include <fmt/core.h>

#include <thread>

#include "runtime/scheduling/interrupts.hpp"

namespace tspec::queue {

using namespace std::chrono_literals;

RedisReply RedisClient::with_retries(const std::function<RedisReply(Connection&)>& use) {
  // A mistyped address should not take long to show.
  const auto deadline =
      std::chrono::steady_clock::now() + (script_digest_.empty() ? 1s : patience_);
  for (bool is_first = true;; is_first = false) {
    try {
      if (!connection_) {
        connection_.emplace(address_, std::max<std::chrono::milliseconds>(patience_ / 3, 2s));
        script_digest_ = connection_->call({"SCRIPT", "LOAD", script_}).at(0);
      }
      return use(*connection_);
    } catch (const ConnectionLost& error) {
      connection_.reset();
      // The first failure may only be a signal, or an idle connection that was closed.
      if (is_first) continue;
      if (std::chrono::steady_clock::now() > deadline || interrupting_signal() != 0)
        throw QueueError(fmt::format("cannot reach {}: {}", address_.describe(), error.what()));
      std::this_thread::sleep_for(100ms);
    } catch (const QueueError& error) {
      connection_.reset();
      throw QueueError(fmt::format("cannot use {}: {}", address_.describe(), error.what()));
    }
  }
}

RedisReply RedisClient::call(const RedisCommand& command) {
  return with_retries([&](Connection& connection) { return connection.call(command); });
}

RedisReply RedisClient::run_script(const std::vector<std::string>& keys,
                                   std::vector<std::string> arguments) {
  RedisCommand command = {"EVALSHA", "", std::to_string(keys.size())};
  command.insert(command.end(), keys.begin(), keys.end());
  std::ranges::move(arguments, std::back_inserter(command));
  return with_retries([&](Connection& connection) {
    command[1] = script_digest_;
    return connection.call(command);
  });
}

}  // namespace tspec::queue

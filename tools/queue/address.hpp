// Where a Redis server is, and how to log in to it.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace tspec::queue {

inline constexpr const char* kPasswordVariable = "TSPEC_QUEUE_PASSWORD";

struct RedisAddress {
  std::string host;
  int port = 0;
  bool uses_tls = false;
  std::string user;
  std::string password;
  std::string database;

  // "Redis at HOST:PORT"
  std::string describe() const;
};

// Reads redis[s]://[USER:PASSWORD@]HOST[:PORT][/DATABASE]. Without a password there, it takes that
// of kPasswordVariable. Throws std::invalid_argument, whose message does not quote the URL.
RedisAddress read_address(std::string_view url);

// The password as it is written in `url`, which need not be valid. Empty if it has none.
std::string_view password_in(std::string_view url);

}  // namespace tspec::queue

// The messages between the dispatcher and its workers.
#pragma once

#include <optional>
#include <string>
#include <utility>

#include "base/descriptor.hpp"
#include "runtime/results/result.hpp"
#include "runtime/values/situation.hpp"

namespace tspec {

struct Message {
  enum class Kind {
    // To a worker
    RunTest,     // number: which of the plan
    RunService,  // service
    Proceed,     // the claimed work is this worker's to do
    Answer,      // result, and for a service its address
    Ping,        // to a service
    Stop,        // to a service
    // From a worker
    Finished,  // result; number: 1 if the worker is no longer fit for use
    Claim,     // key: work that is done once in a run; number: 1 if it must run alone
    Settle,    // key, result
    Need,      // service
    Alive,     // address, result with the service's log
  };

  Kind kind = Kind::Stop;
  std::size_t number = 0;
  std::string key;
  const Procedure* service = nullptr;
  AttemptResult result;
  ServiceAddress address;
  // From inside a pid namespace: what the rest of the attempt needs.
  std::vector<std::pair<std::string, std::string>> captures;
  std::chrono::nanoseconds elapsed{};
  std::int64_t max_rss = 0;
};

// Workers are forks of the dispatcher, so pointers into the plan mean the same at both ends.
class Channel {
 public:
  static std::pair<Channel, Channel> make_pair();

  int fd() const { return socket_.get(); }
  bool is_closed() const { return !socket_; }
  void close() { socket_.close(); }

  // If the other end is gone, the next receive finds that out.
  void send(const Message& message);
  // The next whole message. Without `waits`, only if it has arrived.
  std::optional<Message> receive(bool waits = false);
  // Whether a part of a further message has been read already.
  bool has_more() const { return !received_.empty(); }

 private:
  Descriptor socket_;
  std::string received_;
};

}  // namespace tspec

// The worker processes. Each is a fork of the dispatcher that runs one attempt at a time, so a
// test can neither crash the run nor have its processes mistaken for another's.
#pragma once

#include <atomic>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "runtime/attempt/workplace.hpp"

namespace tspec {

using WorkerId = std::size_t;

class Pool {
 public:
  // `slots` bounds the workers that exist at once.
  Pool(const Plan& plan, const World& world, const AttemptOptions& options, std::size_t slots);
  Pool(const Pool&) = delete;
  ~Pool();

  // Throws std::system_error.
  WorkerId hire();
  // Kills the worker and whatever it has started.
  void dismiss(WorkerId id);

  std::size_t slot_of(WorkerId id) const { return workers_.at(id).slot; }
  void send(WorkerId id, const Message& message);
  // Tells every attempt to stop its commands and clean up.
  void cancel() { cancel_.write.close(); }

  // A message, or nothing if that worker has died.
  struct Event {
    WorkerId from;
    std::optional<Message> message;
  };
  // Returns early if a signal arrives.
  std::vector<Event> wait(std::chrono::milliseconds limit);

  // Whether the worker has shown life since the last call.
  bool has_stirred(WorkerId id);

 private:
  struct Worker {
    Child process;
    Channel channel;
    std::size_t slot;
    bool is_busy = false;
  };

  [[noreturn]] void work(Channel channel, std::size_t slot);
  void kill_orphans();
  void remove_scratch() const;

  const Plan& plan_;
  const World& world_;
  const AttemptOptions& options_;
  std::size_t slots_;
  std::set<pid_t> inherited_children_;
  Pipe cancel_ = make_pipe();
  std::atomic<unsigned>* heartbeats_;  // by slot, shared with the workers
  std::string scratch_;
  std::map<WorkerId, Worker> workers_;
  std::set<std::size_t> free_slots_;
  WorkerId next_id_ = 0;
};

// How many fit under the limit of open files; at least one.
std::size_t affordable_workers();

// The cores that this process may use, by its affinity and its control group's quota.
std::size_t usable_cores();

}  // namespace tspec

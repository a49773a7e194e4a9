// The worker processes. Each is a fork of the dispatcher that runs one attempt at a time, so a
// test can neither crash the run nor have its processes mistaken for another's.
#pragma once

#include <atomic>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "base/linux/memory.hpp"
#include "runtime/attempt/worker_context.hpp"
#include "runtime/scheduling/workers.hpp"

namespace tspec {

class Pool : public Workers {
 public:
  // `slots` bounds the workers that exist at once.
  Pool(const Plan& plan, const AttemptOptions& options, std::size_t slots);
  Pool(const Pool&) = delete;
  ~Pool() override;

  WorkerId start() override;
  void kill(WorkerId id) override;
  std::size_t slot_of(WorkerId id) const override { return workers_.at(id).slot; }
  void send(WorkerId id, const ToWorker& message) override;
  void cancel() override { cancel_.write.close(); }
  std::vector<Event> wait(std::chrono::milliseconds limit) override;
  bool take_heartbeat(WorkerId id) override { return heartbeats_[slot_of(id)].exchange(0) != 0; }
  Clock::time_point now() const override { return Clock::now(); }

 private:
  struct Worker {
    Child process;
    Channel<FromWorker, ToWorker> channel;
    std::size_t slot;
    bool is_busy = false;
  };

  [[noreturn]] void work(WorkerChannel channel, std::size_t slot);
  void kill_orphans();
  void remove_scratch() const;

  const Plan& plan_;
  const AttemptOptions& options_;
  std::size_t slots_;
  std::set<pid_t> inherited_children_;
  Pipe cancel_ = make_pipe();
  SharedMemory<std::atomic<unsigned>> heartbeats_{slots_};
  std::string scratch_;
  std::map<WorkerId, Worker> workers_;
  std::set<std::size_t> free_slots_;
  WorkerId next_id_ = 0;
};

// How many workers fit within the limit on open files; at least one.
std::size_t affordable_workers();

}  // namespace tspec

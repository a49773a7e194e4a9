// Runs the commands of one attempt. Its process runs one attempt at a time and adopts orphans, so
// everything below that process belongs to the attempt, however it was started.
#pragma once

#include <atomic>
#include <csignal>
#include <functional>
#include <list>
#include <vector>

#include "base/linux/processes.hpp"
#include "runtime/process/command.hpp"

namespace tspec {

// A worker's cancellation and child-exit notifications, and its heartbeat to the dispatcher.
struct WorkerSignals {
  int cancel = -1;        // readable once the run is cancelled
  int child_events = -1;  // from open_child_events()
  std::atomic<unsigned>* heartbeat = nullptr;

  void beat() const;
  bool is_cancelled() const;
};

struct Waiting {
  Clock::time_point deadline = Clock::time_point::max();
  bool polls = false;  // the condition can come true without any output or exit
  bool yields_to_cancel = true;
  int also_readable = -1;
  bool sends_heartbeats = true;  // send heartbeats; false while a fork sends them
};

enum class Waited { Done, TimedOut, Cancelled };

// A process that a command left in the background, and that then crashed or failed.
struct FailedOrphan {
  std::string name;
  Exit exit;
};

class Supervisor {
 public:
  // The grace period between SIGTERM and SIGKILL.
  static constexpr std::chrono::milliseconds kStopGrace{1000};
  // How long a process may outlive its command before it counts as a leak.
  static constexpr std::chrono::milliseconds kLinger{500};

  Supervisor(WorkerSignals signals, bash::ShellFolder& shells)
      : signals_(signals), shells_(shells) {}

  Command& start(ShellInvocation invocation, const IoOptions& io);
  bash::ShellFolder& shell_folder() const { return shells_; }
  std::list<Command>& commands() { return commands_; }

  // Drops finished commands, except the first `kept`.
  void forget_ended(std::size_t kept);

  // Reads all output and reaps all children meanwhile.
  Waited wait_until(const std::function<bool()>& condition, const Waiting& waiting);
  // Gives a background command that has just started, or is just ending, a moment to do so.
  void settle(const Command& command);
  // Reads what has been written already.
  void drain(Command& command);

  std::vector<ProcessInfo> processes_of(const Command& command) const;

  // Gives what a command has left behind as long to end as find_leaks() would.
  void await_lingering(const Command& command);

  // Sends SIGTERM, then SIGKILL after a grace period, to all processes of these commands.
  void stop(const std::vector<const Command*>& commands);
  // Whether any process is running. This and the next two ignore long-lived SUBJECT processes.
  bool has_strays() const;
  // Waits a moment for the last processes to end, and returns those that did not.
  std::vector<ProcessInfo> find_leaks();
  // Returns false if something could not be ended.
  bool stop_everything();
  std::vector<FailedOrphan> take_failed_orphans() { return std::exchange(failed_orphans_, {}); }
  // The peak memory of the orphans that have ended since the last call.
  std::int64_t take_orphans_max_rss() { return std::exchange(orphans_max_rss_, 0); }

 private:
  bool pump(std::chrono::nanoseconds limit, const Waiting& waiting);
  void stop_shells(const std::vector<const Command*>& commands);
  void reap();
  void reap_orphan(const siginfo_t& ended);
  std::vector<ProcessInfo> strays() const;
  void terminate(const std::function<std::vector<ProcessInfo>()>& remaining);

  WorkerSignals signals_;
  bash::ShellFolder& shells_;
  std::list<Command> commands_;
  std::vector<FailedOrphan> failed_orphans_;
  std::int64_t orphans_max_rss_ = 0;
  bool is_terminating_ = false;
  Clock::time_point last_end_;
};

}  // namespace tspec

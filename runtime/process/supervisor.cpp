#include "runtime/process/supervisor.hpp"

#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>

#include "base/linux/terminal_session.hpp"

namespace tspec {
namespace {

using namespace std::chrono_literals;

constexpr auto kLongestSleep = 100ms;
constexpr auto kFirstPoll = 500us;
constexpr auto kSlowestPoll = 25ms;
constexpr auto kSettling = 100ms;
constexpr auto kKillPatience = 3s;
constexpr std::size_t kMostFailedOrphans = 5;

bool leads_terminal(const ProcessInfo& process) { return process.name == kSessionLeaderName; }

}  // namespace

void WorkerSignals::beat() const {
  if (heartbeat) heartbeat->store(1, std::memory_order_relaxed);
}

bool WorkerSignals::is_cancelled() const {
  pollfd readable{cancel, POLLIN, 0};
  return poll(&readable, 1, 0) > 0;
}

Command& Supervisor::start(ShellInvocation invocation, const IoOptions& io) {
  std::set<pid_t> older;
  if (!commands_.empty() && !io.in_background && has_children()) {
    for (const ProcessInfo& process : descendants(getpid())) older.insert(process.session);
  }
  Command& command = commands_.emplace_back(std::move(invocation), io, shells_);
  // A command on the user's terminal runs in tspec's session, as keepers do.
  older.erase(getsid(0));
  command.older_sessions = std::move(older);
  return command;
}

Waited Supervisor::wait_until(const std::function<bool()>& condition, const Waiting& waiting) {
  std::chrono::nanoseconds interval = waiting.polls ? kFirstPoll : kLongestSleep;
  auto deadline = waiting.deadline;
  while (!condition()) {
    const auto now = Clock::now();
    if (now >= deadline) return Waited::TimedOut;
    const std::chrono::nanoseconds limit = std::min(interval, deadline - now);
    if (!pump(limit, waiting)) return Waited::Cancelled;
    const auto overslept = Clock::now() - now - limit;
    if (overslept > kLongestSleep && deadline != Clock::time_point::max() && was_continued())
      deadline += overslept + limit;
    if (interval < kSlowestPoll) interval += interval / 2;
  }
  return Waited::Done;
}

// One round: each stream gets one read, so that a flood cannot hold off a deadline.
bool Supervisor::pump(std::chrono::nanoseconds limit, const Waiting& waiting) {
  if (waiting.sends_heartbeats) signals_.beat();
  std::vector<pollfd> watched = {{waiting.yields_to_cancel ? signals_.cancel : -1, POLLIN, 0},
                                 {signals_.child_events, POLLIN, 0},
                                 {waiting.also_readable, POLLIN, 0},
                                 {shells_.fd(), POLLIN, 0}};
  std::vector<Command*> active;
  for (Command& command : commands_) {
    if (!command.is_output_open() && !command.report) continue;
    active.push_back(&command);
    // A meter's report is read once it is reaped; any sooner and it would look like a leak.
    watched.insert(watched.end(),
                   {{command.streams[0].fd(), POLLIN, 0},
                    {command.streams[1].fd(), POLLIN, 0},
                    {command.is_kept ? command.report.get() : -1, POLLIN, 0},
                    {command.pending_input.empty() ? -1 : command.typing_fd(), POLLOUT, 0}});
  }
  const timespec timeout{limit / 1s, (limit % 1s).count()};
  if (ppoll(watched.data(), watched.size(), &timeout, nullptr) <= 0) return true;

  const pollfd* events = watched.data() + 4;
  for (Command* command : active) {
    if (events[3].revents) command->type_input();
    if (events[0].revents) command->read_stream(0);
    if (events[1].revents) command->read_stream(1);
    if (events[2].revents) command->read_report();
    events += 4;
  }
  if (watched[3].revents) shells_.read_events();
  if (watched[1].revents) reap();
  return watched[0].revents == 0;
}

void Supervisor::reap() {
  if (!take_child_event(signals_.child_events)) return;
  for (siginfo_t ended{}; (ended = next_ended_child()).si_pid != 0;) {
    const auto owner =
        std::find_if(commands_.rbegin(), commands_.rend(), [&](const Command& command) {
          return command.child && command.child->id() == ended.si_pid;
        });
    if (owner == commands_.rend()) {
      reap_orphan(ended);
    } else if (const auto status = owner->child->try_reap()) {
      owner->reaped(*status);
      last_end_ = Clock::now();
    }
  }
}

void Supervisor::reap_orphan(const siginfo_t& ended) {
  const bool has_faulted = ended.si_code != CLD_EXITED && is_fault(ended.si_status);
  const std::string name = process_name(ended.si_pid);
  const ExitReport report = reap_child(ended.si_pid);
  if (name == kSessionLeaderName) return;
  orphans_max_rss_ = std::max(orphans_max_rss_, report.max_rss);
  const Exit exit = Exit::from_wait_status(report.status);
  if (exit.code == 0 || (is_terminating_ && !has_faulted) ||
      failed_orphans_.size() == kMostFailedOrphans)
    return;
  shells_.read_events();
  const std::string* job = nullptr;
  for (const Command& command : commands_) {
    if (command.strict && !job) job = command.strict->log().running_job(ended.si_pid);
  }
  if (has_faulted || (job && !exit.was_asked_to_stop()))
    failed_orphans_.push_back({job ? *job : name, exit});
}

void Supervisor::settle(const Command& command) {
  const auto is_at_rest = [&] {
    if (!command.child) return true;
    const std::vector<ProcessInfo> processes = processes_of(command);
    const auto is_asleep = [](const ProcessInfo& process) { return process.state == 'S'; };
    const auto is_shell = [&](const ProcessInfo& process) { return process.pid == command.pid; };
    return !processes.empty() && std::ranges::all_of(processes, is_asleep) &&
           (command.exit || std::ranges::any_of(processes, is_shell));
  };
  wait_until(is_at_rest,
             {.deadline = Clock::now() + kSettling, .polls = true, .yields_to_cancel = false});
}

void Supervisor::drain(Command& command) {
  constexpr int kMostReads = 32;  // more than a pipe holds, yet an end to a flood
  for (int i = 0; i < kMostReads; ++i) {
    const std::size_t before = command.output_size();
    command.read_stream(0);
    command.read_stream(1);
    if (command.output_size() == before) return;
  }
}

std::vector<ProcessInfo> Supervisor::processes_of(const Command& command) const {
  if (command.is_kept)
    return command.child ? descendants(command.child->id(), leads_terminal)
                         : std::vector<ProcessInfo>{};
  return descendants(getpid(), [&](const ProcessInfo& process) {
    return leads_terminal(process) || command.older_sessions.contains(process.session) ||
           std::ranges::any_of(commands_, [&](const Command& other) {
             return other.is_kept && other.child && other.child->id() == process.pid;
           });
  });
}

void Supervisor::await_lingering(const Command& command) {
  wait_until([&] { return !has_children() || processes_of(command).empty(); },
             {.deadline = last_end_ + kLinger, .polls = true, .yields_to_cancel = false});
}

// They go first: a dying shell may still reap a child, whose crash would then be known to nobody.
void Supervisor::stop_shells(const std::vector<const Command*>& commands) {
  std::vector<const Command*> dying;
  for (const Command* command : commands) {
    if (!command->strict) continue;
    command->strict->begin_stopping(command->pid);
    if (command->exit || command->strict->reports_when_stopped() ||
        ProcessInfo{.pid = command->pid}.arguments() != command->shell_arguments)
      continue;
    command->signal(SIGTERM);
    dying.push_back(command);
  }
  const auto has_ended = [](const Command* command) { return command->exit.has_value(); };
  wait_until([&] { return std::ranges::all_of(dying, has_ended); },
             {.deadline = Clock::now() + kSettling, .yields_to_cancel = false});
}

void Supervisor::stop(const std::vector<const Command*>& commands) {
  stop_shells(commands);
  terminate([&] {
    std::vector<ProcessInfo> all;
    for (const Command* command : commands) {
      std::ranges::move(processes_of(*command), std::back_inserter(all));
    }
    return all;
  });
  const auto is_reaped = [](const Command* command) { return !command->child; };
  wait_until([&] { return std::ranges::all_of(commands, is_reaped); },
             {.deadline = Clock::now() + kLinger, .yields_to_cancel = false});
}

void Supervisor::terminate(const std::function<std::vector<ProcessInfo>()>& remaining) {
  const std::vector<ProcessInfo> first = remaining();
  is_terminating_ = !first.empty();
  signal_all(first, SIGTERM);
  signal_all(first, SIGCONT);
  const auto within = [](auto time) {
    return Waiting{.deadline = Clock::now() + time, .polls = true, .yields_to_cancel = false};
  };
  const auto kill_rest = [&] {
    const std::vector<ProcessInfo> rest = remaining();
    signal_all(rest, SIGKILL);
    return rest.empty();
  };
  if (wait_until([&] { return remaining().empty(); }, within(kStopGrace)) != Waited::Done)
    wait_until(kill_rest, within(kKillPatience));
  is_terminating_ = false;
}

void Supervisor::forget_ended(std::size_t kept) {
  for (auto command = std::next(commands_.begin(), static_cast<std::ptrdiff_t>(kept));
       command != commands_.end();) {
    command =
        command->child || command->is_resident ? std::next(command) : commands_.erase(command);
  }
}

std::vector<ProcessInfo> Supervisor::strays() const {
  return descendants(getpid(), [&](const ProcessInfo& process) {
    return std::ranges::any_of(commands_, [&](const Command& command) {
      return command.is_resident && command.child && command.child->id() == process.pid;
    });
  });
}

bool Supervisor::has_strays() const {
  return std::ranges::any_of(commands_, &Command::is_resident) ? !strays().empty() : has_children();
}

std::vector<ProcessInfo> Supervisor::find_leaks() {
  const auto is_alone = [&] { return !has_strays(); };
  if (wait_until(is_alone, {.deadline = last_end_ + kLinger, .yields_to_cancel = false}) ==
      Waited::Done) {
    return {};
  }
  // A listing can miss a process that forks and exits; only the kernel's "no children" is sure.
  std::vector<ProcessInfo> leaks;
  const auto is_known = [&] {
    leaks = strays();
    std::erase_if(leaks, [](const ProcessInfo& process) {
      return process.state == 'Z' || leads_terminal(process);
    });
    return !leaks.empty() || is_alone();
  };
  const Waiting briefly{
      .deadline = Clock::now() + kLinger, .polls = true, .yields_to_cancel = false};
  if (wait_until(is_known, briefly) != Waited::Done)
    leaks.push_back({.name = "a process that hides"});
  return leaks;
}

bool Supervisor::stop_everything() {
  const auto deadline = Clock::now() + kKillPatience;
  while (has_strays() && Clock::now() < deadline) {
    terminate([&] { return strays(); });
  }
  return !has_strays();
}

}  // namespace tspec

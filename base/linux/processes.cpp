#include "base/linux/processes.hpp"

#include <fmt/core.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <filesystem>
#include <optional>
#include <set>
#include <sstream>
#include <stdexcept>
#include <system_error>

#include <sys/resource.h>
#include <sys/signalfd.h>
#include "base/files.hpp"
#include "base/linux/observed_calls.hpp"
#include "base/log.hpp"
#include "base/strings.hpp"

namespace tspec {
namespace {

const Logger logger("runtime.process");

// Empty if the process has gone meanwhile.
std::string read_proc(const std::string& path) { return read_or_empty(path, 16 << 20); }

std::optional<ProcessInfo> inspect(pid_t pid) {
  const std::string stat = read_proc(fmt::format("/proc/{}/stat", pid));
  const std::size_t open = stat.find('(');
  const std::size_t close = stat.rfind(')');
  if (close == std::string::npos) return std::nullopt;
  ProcessInfo info{.pid = pid, .name = stat.substr(open + 1, close - open - 1)};
  std::istringstream(stat.substr(close + 1)) >> info.state >> info.parent >> info.group >>
      info.session;
  if (info.state == 'S' && is_observed() &&
      may_be_held(read_proc(fmt::format("/proc/{}/syscall", pid))))
    info.state = 'R';
  return info;
}

std::vector<pid_t> children_of(pid_t pid) {
  std::vector<pid_t> children;
  std::error_code gone;
  std::filesystem::directory_iterator thread(fmt::format("/proc/{}/task", pid), gone);
  for (; !gone && thread != std::filesystem::directory_iterator(); thread.increment(gone)) {
    std::istringstream listed(read_proc(thread->path() / "children"));
    for (pid_t child = 0; listed >> child;) children.push_back(child);
  }
  return children;
}

sigset_t only(int signal) {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, signal);
  return signals;
}

}  // namespace

std::vector<std::string> ProcessInfo::arguments() const {
  const std::string line = read_proc(fmt::format("/proc/{}/cmdline", pid));
  const auto words = split(line, {"\0", 1});
  return {words.begin(), words.end() - (words.back().empty() ? 1 : 0)};
}

std::string process_name(pid_t pid) { return inspect(pid).value_or(ProcessInfo{}).name; }

void adopt_orphans() {
  // The path exists only if /proc belongs to this pid namespace; else its numbers name strangers.
  if (access(fmt::format("/proc/self/task/{}/children", getpid()).c_str(), R_OK) != 0) {
    throw std::runtime_error(
        "cannot follow child processes: /proc must be mounted for this pid namespace, "
        "by a kernel with CONFIG_PROC_CHILDREN");
  }
  checked(prctl(PR_SET_CHILD_SUBREAPER, 1), "cannot adopt orphaned processes");
}

bool has_children() {
  siginfo_t info{};
  return waitid(P_ALL, 0, &info, WEXITED | WNOHANG | WNOWAIT | __WALL) == 0;
}

Descriptor open_child_events() {
  const sigset_t continued = only(SIGCONT);
  sigprocmask(SIG_BLOCK, &continued, nullptr);
  const sigset_t signals = only(SIGCHLD);
  sigprocmask(SIG_BLOCK, &signals, nullptr);
  return Descriptor(
      checked(signalfd(-1, &signals, SFD_NONBLOCK | SFD_CLOEXEC), "cannot watch children"));
}

bool take_child_event(int events) {
  signalfd_siginfo event{};
  return read(events, &event, sizeof event) >= 0;
}

siginfo_t next_ended_child() {
  siginfo_t ended{};
  waitid(P_ALL, 0, &ended, WEXITED | WNOHANG | WNOWAIT | __WALL);
  return ended;
}

ExitReport reap_child(pid_t pid) {
  ExitReport report;
  rusage usage{};
  wait4(pid, &report.status, __WALL, &usage);
  report.max_rss = usage.ru_maxrss * 1024;
  return report;
}

bool was_continued() {
  const sigset_t continued = only(SIGCONT);
  const timespec at_once{};
  return sigtimedwait(&continued, nullptr, &at_once) == SIGCONT;
}

std::int64_t memory_of(pid_t process) {
  std::istringstream status(read_proc(fmt::format("/proc/{}/status", process)));
  std::int64_t kilobytes = 0;
  for (std::string line; std::getline(status, line);) {
    if (line.starts_with("RssAnon:") || line.starts_with("RssShmem:") ||
        line.starts_with("VmSwap:"))
      kilobytes += std::stoll(line.substr(line.find(':') + 1));
  }
  return kilobytes << 10;
}

bool handles_signal(pid_t process, int signal) {
  std::istringstream status(read_proc(fmt::format("/proc/{}/status", process)));
  std::uint64_t signals = 0;
  for (std::string line; std::getline(status, line);) {
    if (line.starts_with("SigCgt:") || line.starts_with("SigIgn:"))
      signals |= std::stoull(line.substr(line.find(':') + 1), nullptr, 16);
  }
  return (signals >> (signal - 1) & 1) != 0;
}

std::vector<ProcessInfo> descendants(pid_t ancestor, const ProcessFilter& spared) {
  std::vector<ProcessInfo> found;
  for (std::size_t visited = 0; visited <= found.size(); ++visited) {
    const pid_t parent = visited == 0 ? ancestor : found[visited - 1].pid;
    for (const pid_t child : children_of(parent)) {
      auto info = inspect(child);
      // With another parent it was adopted just now, or its number has gone to a stranger.
      const bool is_ours = info && (info->parent == parent || info->parent == ancestor);
      if (is_ours && !(spared && spared(*info))) found.push_back(std::move(*info));
    }
  }
  return found;
}

void signal_all(const std::vector<ProcessInfo>& processes, int signal) {
  const pid_t own_session = getsid(0);
  std::set<pid_t> targets;
  for (const ProcessInfo& process : processes) {
    // A group in tspec's own session may hold tspec, or the user's pager.
    const bool by_group = process.session != own_session && process.group > 1;
    targets.insert(by_group ? -process.group : process.pid);
  }
  for (const pid_t target : targets) {
    logger.debug("signal {} to {}", signal, target);
    kill(target, signal);
  }
}

}  // namespace tspec

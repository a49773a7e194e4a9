#include "base/linux/activity.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/epoll.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include <array>
#include <bit>
#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "base/linux/observed_calls.hpp"
#include "base/strings.hpp"

namespace tspec {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMostDescriptors = 64;
constexpr std::size_t kMostOpenFiles = 32;

template <typename Value>
Value peek(pid_t process, unsigned long address, std::size_t size) {
  Value value{};
  const iovec own{&value, std::min(size, sizeof value)};
  const iovec other{std::bit_cast<void*>(address), own.iov_len};
  process_vm_readv(process, &own, 1, &other, 1, 0);
  return value;
}

enum class Call { Other, Read, Poll, Select, Epoll };

Call kind_of(long number) {
  switch (number) {
#ifdef SYS_poll
    case SYS_poll: return Call::Poll;
    case SYS_select: return Call::Select;
    case SYS_epoll_wait:
#endif
    case SYS_epoll_pwait:
    case SYS_epoll_pwait2: return Call::Epoll;
    case SYS_ppoll: return Call::Poll;
    case SYS_pselect6: return Call::Select;
    case SYS_read:
    case SYS_readv:
    case SYS_splice: return Call::Read;
    default: return Call::Other;
  }
}

struct BlockedCall {
  explicit BlockedCall(const std::string& line) {
    char* rest = nullptr;
    number = std::strtol(line.c_str(), &rest, 10);
    for (unsigned long& argument : arguments) argument = std::strtoul(rest, &rest, 16);
  }

  long number;
  std::array<unsigned long, 5> arguments{};
};

bool gives_up_at_once(pid_t process, const BlockedCall& call) {
  constexpr long kMilliseconds = 2;
#ifdef SYS_poll
  if (call.number == SYS_poll) return static_cast<unsigned>(call.arguments[2]) <= kMilliseconds;
#endif
  if (call.number != SYS_ppoll && call.number != SYS_pselect6) return false;
  const unsigned long address = call.arguments[call.number == SYS_ppoll ? 2 : 4];
  if (address == 0) return false;
  const auto limit = peek<timespec>(process, address, sizeof(timespec));
  return limit.tv_sec == 0 && limit.tv_nsec <= kMilliseconds * 1'000'000;
}

// An event loop is taken to have a timer, since it may keep one as a descriptor.
bool may_time_out(const BlockedCall& call) {
  const Call kind = kind_of(call.number);
  if (kind == Call::Read) return false;
  if (kind == Call::Select) return call.arguments[4] != 0;
  if (call.number == SYS_ppoll) return call.arguments[2] != 0;
  return kind != Call::Poll || static_cast<int>(call.arguments[2]) >= 0;
}

bool waits_for_child(const BlockedCall& call) {
  return call.number == SYS_wait4 || call.number == SYS_waitid;
}

// The descriptors from which it wants to read.
std::vector<int> descriptors_awaited(pid_t process, const BlockedCall& call) {
  const unsigned long first = call.arguments[0];
  const unsigned long second = call.arguments[1];
  std::vector<int> descriptors;
  const Call kind = kind_of(call.number);
  if (kind == Call::Read) {
    descriptors.push_back(static_cast<int>(first));
  } else if (kind == Call::Poll) {
    for (const pollfd& each :
         peek<std::array<pollfd, kMostDescriptors>>(process, first, second * sizeof(pollfd))) {
      if (each.events & POLLIN) descriptors.push_back(each.fd);
    }
  } else if (kind == Call::Select) {
    const auto wanted = peek<std::uint64_t>(process, second, sizeof(std::uint64_t));
    for (int fd = 0; fd < static_cast<int>(std::min(first, kMostDescriptors)); ++fd) {
      if (wanted >> fd & 1) descriptors.push_back(fd);
    }
  } else if (kind == Call::Epoll) {
    // Go's runtime asks for all this on each file that it opens, even if nothing reads it.
    constexpr unsigned kEverything = EPOLLIN | EPOLLOUT | EPOLLET;
    std::ifstream words(fmt::format("/proc/{}/fdinfo/{}", process, first));
    for (std::string word; words >> word;) {
      int fd = 0;
      unsigned events = 0;
      if (word == "tfd:" && words >> std::dec >> fd >> word >> std::hex >> events &&
          (events & EPOLLIN) && (events & kEverything) != kEverything)
        descriptors.push_back(fd);
    }
  }
  return descriptors;
}

}  // namespace

// A descriptor that was kept may be that of an earlier process with the same number.
bool ActivityProbe::with_file(const std::string& path, const auto& use) {
  if (const auto kept = files_.find(path); kept != files_.end() && use(kept->second.get()))
    return true;
  if (files_.size() >= kMostOpenFiles) files_.clear();
  const Descriptor& file = files_[path] = Descriptor(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  return use(file.get());
}

// One read is enough for these files.
std::optional<std::string> ActivityProbe::contents(const std::string& path) {
  std::array<char, 4096> buffer;
  ssize_t count = 0;
  const auto read = [&](int fd) {
    return (count = pread(fd, buffer.data(), buffer.size(), 0)) >= 0;
  };
  if (!with_file(path, read)) return std::nullopt;
  return std::string(buffer.data(), count);
}

bool ActivityProbe::is_input(const std::string& thread, int fd) {
  std::array<char, 64> buffer{};
  with_file(thread + "/fd", [&](int folder) {
    return readlinkat(folder, std::to_string(fd).c_str(), buffer.data(), buffer.size() - 1) >= 0;
  });
  const std::string_view name = buffer.data();
  return name == input_ || (name == "/dev/tty" && input_.starts_with("/dev/"));
}

void ActivityProbe::add_process(pid_t process) {
  const std::string tasks = fmt::format("/proc/{}/task/", process);
  struct stat status{};
  constexpr nlink_t kWithOneThread = 3;
  const auto is_alive = [&](int fd) {
    return fstat(fd, &status) == 0 && status.st_nlink >= kWithOneThread;
  };
  if (!with_file(tasks, is_alive)) {
    activity_.is_at_rest = false;  // it has just ended, which wakes its parent
  } else if (status.st_nlink == kWithOneThread) {
    add_thread(process, tasks + std::to_string(process));
  } else {
    std::error_code gone;
    for (fs::directory_iterator thread(tasks, gone); thread != end(thread); thread.increment(gone))
      add_thread(process, thread->path());
  }
}

void ActivityProbe::add_thread(pid_t process, const std::string& thread) {
  ++threads_;
  const auto call = contents(thread + "/syscall");
  const bool is_running = call && (call->starts_with("running") || may_be_held(*call));
  const BlockedCall blocked(call && !is_running ? *call : "-1");
  const std::vector<int> awaited = descriptors_awaited(process, blocked);
  if (is_running) {
    activity_.is_at_rest = false;
    activity_.may_go_on = true;
  } else if (std::ranges::any_of(awaited, [&](int fd) { return is_input(thread, fd); })) {
    (gives_up_at_once(process, blocked) ? activity_.checks_input : activity_.awaits_input) = true;
    activity_.may_go_on |= awaited.size() > 1 || may_time_out(blocked);
  } else {
    activity_.may_go_on |= !waits_for_child(blocked);
    const std::string status = contents(thread + "/stat").value_or("");
    const std::string state = status.substr(status.rfind(')') + 1, 2);
    // The end of the first process is news that its parent has yet to hear.
    activity_.is_at_rest &=
        is_among(state, {" S", " T", " t"}) || (state == " Z" && process != root_);
    activity_.awaits_input |= !call && state == " S";
  }
  const std::string children = contents(thread + "/children").value_or("");
  for (const std::string_view child : split(children, " ")) {
    if (!child.empty()) add_process(std::stoi(std::string(child)));
  }
}

Activity ActivityProbe::look() {
  activity_ = {};
  threads_ = 0;
  add_process(root_);
  // One thread may have woken another that was already counted.
  if (activity_.is_at_rest && threads_ > 1) add_process(root_);
  return activity_;
}

std::string name_of_descriptor(int fd) {
  return fs::read_symlink(fmt::format("/proc/self/fd/{}", fd));
}

}  // namespace tspec

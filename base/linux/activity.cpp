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
#include <filesystem>
#include <optional>
#include <sstream>

#include "base/descriptor.hpp"
#include "base/strings.hpp"

namespace tspec {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMostDescriptors = 64;

// One read is enough for these files, and this is called for every key.
std::optional<std::string> read_once(const std::string& path) {
  std::array<char, 4096> buffer;
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  const ssize_t count = file ? read(file.get(), buffer.data(), buffer.size()) : -1;
  if (count < 0) return std::nullopt;
  return std::string(buffer.data(), count);
}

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

// The descriptors from which a blocked system call wants to read.
std::vector<int> descriptors_awaited(pid_t process, const std::string& call) {
  long number = -1;
  unsigned long first = 0;
  unsigned long second = 0;
  std::istringstream(call) >> number >> std::hex >> first >> second;
  std::vector<int> descriptors;
  const Call kind = kind_of(number);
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
    std::istringstream words(
        read_once(fmt::format("/proc/{}/fdinfo/{}", process, first)).value_or(""));
    for (std::string word; words >> word;) {
      int fd = 0;
      unsigned events = 0;
      if (word == "tfd:" && words >> std::dec >> fd >> word >> std::hex >> events &&
          (events & EPOLLIN))
        descriptors.push_back(fd);
    }
  }
  return descriptors;
}

class Survey {
 public:
  Survey(pid_t root, const std::string& input) : root_(root), input_(input) {}

  void add_process(pid_t process) {
    const std::string tasks = fmt::format("/proc/{}/task/", process);
    struct stat status{};
    constexpr nlink_t kWithOneThread = 3;
    if (stat(tasks.c_str(), &status) != 0) {
      activity.is_at_rest = false;  // it has just ended, which wakes its parent
    } else if (status.st_nlink == kWithOneThread) {
      add_thread(process, fmt::format("{}{}", tasks, process));
    } else {
      std::error_code gone;
      for (fs::directory_iterator thread(tasks, gone); thread != end(thread);
           thread.increment(gone))
        add_thread(process, thread->path());
    }
  }

  Activity activity;
  std::size_t threads = 0;

 private:
  void add_thread(pid_t process, const std::string& thread) {
    ++threads;
    const auto call = read_once(thread + "/syscall");
    const auto is_input = [&](int fd) {
      std::error_code closed;
      const std::string name = fs::read_symlink(fmt::format("{}/fd/{}", thread, fd), closed);
      return name == input_ || (name == "/dev/tty" && input_.starts_with("/dev/"));
    };
    if (call && call->starts_with("running")) {
      activity.is_at_rest = false;
    } else if (call && std::ranges::any_of(descriptors_awaited(process, *call), is_input)) {
      activity.awaits_input = true;
    } else {
      const std::string status = read_once(thread + "/stat").value_or("");
      const std::string state = status.substr(status.rfind(')') + 1, 2);
      // The end of the first process is news that its parent has yet to hear.
      activity.is_at_rest &=
          is_among(state, {" S", " T", " t"}) || (state == " Z" && process != root_);
      activity.awaits_input |= !call && state == " S";
    }
    std::istringstream children(read_once(thread + "/children").value_or(""));
    for (pid_t child = 0; children >> child;) add_process(child);
  }

  pid_t root_;
  const std::string& input_;
};

}  // namespace

Activity activity_of(pid_t process, const std::string& input) {
  Survey survey(process, input);
  survey.add_process(process);
  // One thread may have woken another that was already counted.
  if (survey.activity.is_at_rest && survey.threads > 1) survey.add_process(process);
  return survey.activity;
}

std::string name_of_descriptor(int fd) {
  return fs::read_symlink(fmt::format("/proc/self/fd/{}", fd));
}

}  // namespace tspec

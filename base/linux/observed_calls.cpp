#include "base/linux/observed_calls.hpp"

#include <fcntl.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <charconv>
#include <csignal>
#include <cstring>
#include <system_error>
#include <vector>

#include "base/linux/call_table.hpp"

namespace tspec {
namespace {

#if defined(__x86_64__)
constexpr std::uint32_t kOwnAbi = AUDIT_ARCH_X86_64;
#elif defined(__aarch64__)
constexpr std::uint32_t kOwnAbi = AUDIT_ARCH_AARCH64;
#else
constexpr std::uint32_t kOwnAbi = 0;
#endif

// In an unused argument of the one sendmsg that must not be held, because it passes the listener.
constexpr std::uint32_t kHandover = 0x74737063;
constexpr std::uint64_t kLeaving = 0x74737063656e6421;
// Since Linux 6.6. With it the two sides take turns on one processor, which is much faster.
constexpr unsigned long kSetFlags = SECCOMP_IOW(4, __u64);
constexpr unsigned long kWakesSynchronously = 1;

bool has_filter = false;

constexpr sock_filter load(std::size_t offset) {
  return BPF_STMT(BPF_LD | BPF_W | BPF_ABS, static_cast<std::uint32_t>(offset));
}

constexpr sock_filter skip_unless_equal(long value, std::uint8_t instructions) {
  return BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, static_cast<std::uint32_t>(value), 0, instructions);
}

std::vector<sock_filter> make_filter() {
  constexpr sock_filter kAllow = BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW);
  constexpr sock_filter kHold = BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_USER_NOTIF);
  std::vector<sock_filter> program = {load(offsetof(seccomp_data, arch)),
                                      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, kOwnAbi, 1, 0),
                                      kHold,
                                      load(offsetof(seccomp_data, nr)),
                                      BPF_JUMP(BPF_JMP | BPF_JGT | BPF_K, kLastKnownCall, 0, 1),
                                      kHold};
  const auto allow_if = [&](long call, std::size_t argument, std::uint32_t value) {
    program.insert(program.end(),
                   {skip_unless_equal(call, 4), load(offsetof(seccomp_data, args) + 8 * argument),
                    skip_unless_equal(value, 1), kAllow, kHold});
  };
  allow_if(SYS_newfstatat, 3, AT_EMPTY_PATH);  // which is how glibc does fstat
  allow_if(SYS_sendto, 5, 0);                  // no address
  allow_if(SYS_sendmsg, 5, kHandover);
  auto later = static_cast<std::uint8_t>(observed_calls().size());
  for (const ObservedCall& call : observed_calls()) {
    program.push_back(
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, static_cast<std::uint32_t>(call.number), later--, 0));
  }
  program.insert(program.end(), {kAllow, kHold});
  return program;
}

// Gives the listener, or -1 with errno.
int install_filter() {
  std::vector<sock_filter> instructions = make_filter();
  const sock_fprog program{static_cast<unsigned short>(instructions.size()), instructions.data()};
  const auto install = [&] {
    return static_cast<int>(syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER,
                                    SECCOMP_FILTER_FLAG_NEW_LISTENER |
                                        SECCOMP_FILTER_FLAG_SPEC_ALLOW |
                                        SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV,
                                    &program));
  };
  const int listener = install();
  if (listener >= 0 || errno != EACCES) return listener;
  prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
  return install();
}

// One byte, with room for one descriptor.
struct Handover {
  Handover() = default;
  Handover(const Handover&) = delete;

  bool withholds_privileges = false;
  iovec data{&withholds_privileges, sizeof withholds_privileges};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control{};
  msghdr message{.msg_iov = &data,
                 .msg_iovlen = 1,
                 .msg_control = control.data(),
                 .msg_controllen = control.size()};
};

constexpr std::string_view kWhatFailed = "cannot observe the test";

}  // namespace

std::optional<std::string> obstacle_to_observing() {
  if (kOwnAbi == 0) return "tspec cannot observe programs on this kind of processor";
  // A filter cannot be taken off, so a child tries it.
  const pid_t child = checked(fork(), kWhatFailed);
  if (child == 0) _exit(install_filter() >= 0 ? 0 : errno);
  int status = 0;
  TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
  if (status == 0) return std::nullopt;
  if (WIFEXITED(status) && WEXITSTATUS(status) == EBUSY)
    return "another program, such as an outer tspec, is observing system calls here";
  return "observing needs Linux 5.19, and leave to use seccomp";
}

void submit_to_observer(int socket) {
  const Descriptor listener(checked(install_filter(), kWhatFailed));
  has_filter = true;
  Handover handover;
  handover.withholds_privileges = prctl(PR_GET_NO_NEW_PRIVS, 0, 0, 0, 0) == 1;
  cmsghdr* header = CMSG_FIRSTHDR(&handover.message);
  *header = {.cmsg_len = CMSG_LEN(sizeof(int)), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
  const int number = listener.get();
  std::memcpy(CMSG_DATA(header), &number, sizeof number);
  checked(static_cast<int>(
              syscall(SYS_sendmsg, socket, &handover.message, MSG_NOSIGNAL, 0, 0, kHandover)),
          kWhatFailed);
}

void leave_observer() { syscall(SYS_chdir, nullptr, kLeaving); }

bool is_observed() { return has_filter; }

bool may_be_held(std::string_view current_call) {
  long number = -1;
  std::from_chars(current_call.begin(), current_call.end(), number);
  return has_filter && std::ranges::count(observed_calls(), number, &ObservedCall::number) > 0;
}

CallObserver::CallObserver(int socket) {
  Handover handover;
  TEMP_FAILURE_RETRY(recvmsg(socket, &handover.message, MSG_CMSG_CLOEXEC));
  const cmsghdr* header = CMSG_FIRSTHDR(&handover.message);
  if (!header || header->cmsg_type != SCM_RIGHTS)
    throw std::system_error(std::make_error_code(std::errc::not_supported),
                            std::string(kWhatFailed));
  int number = -1;
  std::memcpy(&number, CMSG_DATA(header), sizeof number);
  listener_ = Descriptor(number);
  withholds_privileges_ = handover.withholds_privileges;
  ioctl(listener_.get(), kSetFlags, kWakesSynchronously);
  // To poll before each call would cost a fifth more, so a timer ends the wait.
  const struct sigaction interrupt{{[](int /*signal*/) {}}};
  sigaction(SIGALRM, &interrupt, nullptr);
  const itimerval moment{{0, 50'000}, {0, 50'000}};
  setitimer(ITIMER_REAL, &moment, nullptr);
}

CallObserver::~CallObserver() {
  const itimerval never{};
  setitimer(ITIMER_REAL, &never, nullptr);
}

bool CallObserver::pass_call(AccessListener& listener) {
  seccomp_notif held{};
  if (ioctl(listener_.get(), SECCOMP_IOCTL_NOTIF_RECV, &held) != 0) return false;
  // The kernel numbers them, so a call that was withdrawn leaves a gap.
  has_missed_call_ |= next_id_.value_or(held.id) != held.id;
  next_id_ = held.id + 1;
  if (held.data.arch == kOwnAbi) {
    describe_call(held, listener);
  } else {
    listener.see({Access::Kind::Escape, "a program was made for another ABI"});
  }
  seccomp_notif_resp answer{.id = held.id, .flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE};
  ioctl(listener_.get(), SECCOMP_IOCTL_NOTIF_SEND, &answer);
  has_left_ = held.data.nr == SYS_chdir && held.data.args[0] == 0 && held.data.args[1] == kLeaving;
  return !has_left_;
}

}  // namespace tspec

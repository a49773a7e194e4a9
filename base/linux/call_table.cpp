#include "base/linux/call_table.hpp"

#include <arpa/inet.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <linux/openat2.h>
#include <sys/mount.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/un.h>
#include <unistd.h>

#include <array>
#include <bit>
#include <climits>
#include <cstring>
#include <fstream>

namespace tspec {

using enum Access::Kind;

class HeldCall {
 public:
  HeldCall(const seccomp_notif& held, AccessListener& listener)
      : held_(held), thread_(static_cast<pid_t>(held.pid)), listener_(listener) {}

  std::uint64_t operator[](std::size_t argument) const { return held_.data.args[argument]; }

  void report(Access::Kind kind, std::string subject) const {
    listener_.see({kind, std::move(subject)});
  }

  void path_from(int folder, std::string path, Access access) const;
  // The path is argument `index`.
  void path(std::size_t index, Access access) const {
    path_from(AT_FDCWD, text_at((*this)[index]), std::move(access));
  }
  // The folder's descriptor is argument `index`, and the path is the next.
  void path_at(std::size_t index, Access access) const {
    path_from(static_cast<int>((*this)[index]), text_at((*this)[index + 1]), std::move(access));
  }
  void open_at(int folder, std::uint64_t path, std::uint64_t flags) const {
    const bool is_new = (flags & O_CREAT) && (flags & O_EXCL);
    const bool has_no_contents = (flags & O_PATH) || (flags & O_TMPFILE) == O_TMPFILE;
    Access::Kind kind = (flags & O_ACCMODE) == O_WRONLY || (flags & O_TRUNC) ? Write : Update;
    if (!(flags & (O_ACCMODE | O_TRUNC | O_CREAT))) kind = Read;
    if (is_new) kind = Create;
    if (has_no_contents) kind = (flags & O_DIRECTORY) ? Look : Examine;
    path_from(folder, text_at(path),
              {kind, "", !is_new && !(flags & O_NOFOLLOW), (flags & O_CREAT) != 0});
  }
  void address(Access::Kind kind, std::uint64_t at, std::size_t size) const;
  void listening_socket() const;

  template <typename Value>
  Value value_at(std::uint64_t address, std::size_t size = sizeof(Value)) const {
    Value value{};
    copy(address, &value, std::min(size, sizeof value));
    return value;
  }
  std::string text_at(std::uint64_t address) const;

 private:
  bool copy(std::uint64_t address, void* to, std::size_t size) const;
  void report_address(Access::Kind kind, const sockaddr_storage& address, std::size_t size) const;

  const seccomp_notif& held_;
  pid_t thread_;
  AccessListener& listener_;
};

bool HeldCall::copy(std::uint64_t address, void* to, std::size_t size) const {
  const iovec own{to, size};
  const iovec other{std::bit_cast<void*>(address), size};
  if (address == 0) return false;
  if (process_vm_readv(thread_, &own, 1, &other, 1, 0) >= 0) return true;
  // With a bad address the call itself fails.
  if (errno != EFAULT && errno != ESRCH) report(Escape, "a program did not let itself be observed");
  return false;
}

std::string HeldCall::text_at(std::uint64_t address) const {
  // A piece never crosses the end of a page, after which the memory may end.
  constexpr std::size_t kPage = 4096;
  std::array<char, 256> piece;
  std::string text;
  while (text.size() < PATH_MAX) {
    const std::size_t size = std::min(piece.size(), kPage - address % kPage);
    if (!copy(address, piece.data(), size)) break;
    const std::size_t length = strnlen(piece.data(), size);
    text.append(piece.data(), length);
    if (length < size) return text;
    address += size;
  }
  return "";
}

void HeldCall::path_from(int folder, std::string path, Access access) const {
  // Without one the call is about a descriptor, whose file was seen when it was opened.
  if (path.empty()) return;
  if (!path.starts_with('/')) {
    const bool leads_down = folder == AT_FDCWD && path.find("..") == std::string::npos;
    if (leads_down && access.kind != Run && !listener_.minds_current_folder(thread_)) return;
    std::array<char, PATH_MAX> start;
    const std::string link = folder == AT_FDCWD ? fmt::format("/proc/{}/cwd", thread_)
                                                : fmt::format("/proc/{}/fd/{}", thread_, folder);
    const ssize_t size = readlink(link.c_str(), start.data(), start.size());
    if (size < 0 && errno != ENOENT) report(Escape, "a program's folder could not be named");
    if (size <= 0 || start[0] != '/') return;
    path = std::string(start.data(), size) + "/" + path;
  }
  access.subject = std::move(path);
  access.thread = thread_;
  listener_.see(access);
}

void HeldCall::address(Access::Kind kind, std::uint64_t at, std::size_t size) const {
  if (at != 0) report_address(kind, value_at<sockaddr_storage>(at, size), size);
}

void HeldCall::report_address(Access::Kind kind, const sockaddr_storage& address,
                              std::size_t size) const {
  const auto internet = [&](const void* host, in_port_t port) {
    std::array<char, INET6_ADDRSTRLEN> buffer{};
    std::string_view name = inet_ntop(address.ss_family, host, buffer.data(), buffer.size());
    if (name.starts_with("::ffff:")) name.remove_prefix(std::strlen("::ffff:"));
    const bool is_local = kind != Connect || name.starts_with("127.") || name == "::1" ||
                          name == "0.0.0.0" || name == "::";
    if (!is_local) return report(kind, fmt::format("{}:{}", name, ntohs(port)));
    if (port != 0) report(kind, fmt::format("port {}", ntohs(port)));
  };
  if (address.ss_family == AF_INET) {
    const auto& v4 = reinterpret_cast<const sockaddr_in&>(address);
    internet(&v4.sin_addr, v4.sin_port);
  } else if (address.ss_family == AF_INET6) {
    const auto& v6 = reinterpret_cast<const sockaddr_in6&>(address);
    internet(&v6.sin6_addr, v6.sin6_port);
  } else if (address.ss_family == AF_UNIX && size > offsetof(sockaddr_un, sun_path)) {
    const auto& local = reinterpret_cast<const sockaddr_un&>(address);
    const std::string name(local.sun_path,
                           std::min(size, sizeof local) - offsetof(sockaddr_un, sun_path));
    if (name[0] == '\0') return report(kind, "@" + name.substr(1));
    if (kind != Listen) path_from(AT_FDCWD, name.substr(0, name.find('\0')), {kind});
  } else if (address.ss_family != AF_UNSPEC && address.ss_family != AF_UNIX &&
             address.ss_family != AF_NETLINK) {
    report(Talk, fmt::format("a socket of family {}", address.ss_family));
  }
}

// Only the socket knows a port that the kernel has chosen. The subject is empty if it cannot be
// asked.
void HeldCall::listening_socket() const {
  std::ifstream status(fmt::format("/proc/{}/status", thread_));
  pid_t process = 0;
  for (std::string word; process == 0 && status >> word;) {
    if (word == "Tgid:") status >> process;
  }
  const Descriptor owner(static_cast<int>(syscall(SYS_pidfd_open, process, 0)));
  const Descriptor socket(static_cast<int>(syscall(SYS_pidfd_getfd, owner.get(), (*this)[0], 0)));
  sockaddr_storage address{};
  socklen_t size = sizeof address;
  if (getsockname(socket.get(), reinterpret_cast<sockaddr*>(&address), &size) != 0)
    return report(Listen, "");
  report_address(Listen, address, size);
}

namespace {

using Held = const HeldCall&;

constexpr long kFchmodat2 = 452;

bool follows(std::uint64_t flags) { return !(flags & AT_SYMLINK_NOFOLLOW); }

template <Access::Kind kWhat, bool kFollows = true>
void first_path(Held call) {
  call.path(0, {kWhat, "", kFollows, kWhat == Create});
}

template <Access::Kind kWhat, bool kFollows = true>
void first_path_at(Held call) {
  call.path_at(0, {kWhat, "", kFollows, kWhat == Create});
}

template <Access::Kind kWhat, std::size_t kFlags>
void first_path_at_with_flags(Held call) {
  call.path_at(0, {kWhat, "", follows(call[kFlags])});
}

void rename_at(Held call) {
  call.path_at(0, {Move, "", false});
  call.path_at(2, {Move, "", false, true});
}

void send_message(Held call, std::uint64_t address) {
  const auto message = call.value_at<msghdr>(address);
  call.address(Connect, std::bit_cast<std::uint64_t>(message.msg_name), message.msg_namelen);
}

void send_messages(Held call) {
  for (std::size_t i = 0; i < std::min<std::size_t>(call[2], UIO_MAXIOV); ++i)
    send_message(call, call[1] + i * sizeof(mmsghdr));
}

void open_with_rules(Held call) {
  const auto how = call.value_at<open_how>(call[2]);
  if (how.resolve & RESOLVE_IN_ROOT) call.report(Escape, "a program changed what paths mean");
  call.open_at(static_cast<int>(call[0]), call[1], how.flags);
}

// A descriptor that was opened with O_PATH can be run without ever being read.
void run_at(Held call) {
  if (!call.text_at(call[1]).empty()) return call.path_at(0, {Run});
  call.report(Escape, "a program was run from a descriptor");
}

void moves_paths(Held call) { call.report(Escape, "a program changed what paths mean"); }

// A pid namespace needs these two kinds.
void mount_something(Held call) {
  const bool only_propagates = (call[3] & (MS_SLAVE | MS_PRIVATE)) && !(call[3] & MS_BIND);
  const bool is_new_proc = call.text_at(call[2]) == "proc" && call.text_at(call[1]) == "/proc";
  if (!only_propagates && !is_new_proc) moves_paths(call);
}

void shares_by_key(Held call) {
  if (static_cast<int>(call[0]) != 0) call.report(Talk, "System V IPC");
}

void talks_to_kernel(Held call) { call.report(Talk, "the kernel's tracing or modules"); }

void filter_calls(Held call) {
  if (call[0] != SECCOMP_SET_MODE_FILTER) return;
  call.report(Sandbox, "");
  if (call[1] & SECCOMP_FILTER_FLAG_NEW_LISTENER)
    call.report(Escape, "a program wanted to observe calls itself");
}

// clang-format off
constexpr auto kCalls = std::to_array<ObservedCall>({
    {SYS_openat, [](Held call) { call.open_at(static_cast<int>(call[0]), call[1], call[2]); }},
    {SYS_newfstatat, first_path_at_with_flags<Examine, 3>},
    {SYS_statx, first_path_at_with_flags<Examine, 2>},
    {SYS_execve, first_path<Run>},
    {SYS_faccessat, first_path_at<Look>},
    {SYS_faccessat2, first_path_at_with_flags<Look, 3>},
    {SYS_readlinkat, first_path_at<Look, false>},
    {SYS_chdir, first_path<Enter>},
    {SYS_fchdir, [](Held call) { call.path_from(static_cast<int>(call[0]), ".", {Enter}); }},
    {SYS_statfs, first_path<Look>},
    {SYS_inotify_add_watch, [](Held call) { call.path(1, {Look}); }},
    {SYS_getxattr, first_path<Look>},
    {SYS_lgetxattr, first_path<Look, false>},
    {SYS_listxattr, first_path<Look>},
    {SYS_llistxattr, first_path<Look, false>},
    {SYS_openat2, open_with_rules},
    {SYS_execveat, run_at},
    {SYS_mkdirat, first_path_at<Create, false>},
    {SYS_mknodat, first_path_at<Create, false>},
    {SYS_unlinkat, first_path_at<Change, false>},
    {SYS_renameat, rename_at},
    {SYS_renameat2, rename_at},
    {SYS_linkat, [](Held call) { call.path_at(0, {Read}); call.path_at(2, {Create, "", false, true}); }},
    {SYS_symlinkat, [](Held call) { call.report(Link, call.text_at(call[0])); call.path_at(1, {Create, "", false, true}); }},
    {SYS_truncate, first_path<Write>},
    {SYS_fchmodat, first_path_at<Change>},
    {kFchmodat2, first_path_at_with_flags<Change, 3>},
    {SYS_fchownat, first_path_at_with_flags<Change, 4>},
    {SYS_utimensat, first_path_at_with_flags<Change, 3>},
    {SYS_setxattr, first_path<Change>},
    {SYS_lsetxattr, first_path<Change, false>},
    {SYS_removexattr, first_path<Change>},
    {SYS_lremovexattr, first_path<Change, false>},
#ifdef SYS_open
    {SYS_open, [](Held call) { call.open_at(AT_FDCWD, call[0], call[1]); }},
    {SYS_creat, [](Held call) { call.open_at(AT_FDCWD, call[0], O_WRONLY | O_CREAT); }},
    {SYS_stat, first_path<Examine>},
    {SYS_lstat, first_path<Examine, false>},
    {SYS_access, first_path<Look>},
    {SYS_readlink, first_path<Look, false>},
    {SYS_mkdir, first_path<Create, false>},
    {SYS_mknod, first_path<Create, false>},
    {SYS_unlink, first_path<Change, false>},
    {SYS_rmdir, first_path<Change, false>},
    {SYS_rename, [](Held call) { call.path(0, {Move, "", false}); call.path(1, {Move, "", false, true}); }},
    {SYS_link, [](Held call) { call.path(0, {Read}); call.path(1, {Create, "", false, true}); }},
    {SYS_symlink, [](Held call) { call.report(Link, call.text_at(call[0])); call.path(1, {Create, "", false, true}); }},
    {SYS_chmod, first_path<Change>},
    {SYS_chown, first_path<Change>},
    {SYS_lchown, first_path<Change, false>},
    {SYS_utime, first_path<Change>},
    {SYS_utimes, first_path<Change>},
    {SYS_futimesat, first_path_at<Change>},
#endif
    {SYS_connect, [](Held call) { call.address(Connect, call[1], call[2]); }},
    {SYS_bind, [](Held call) { call.address(Bind, call[1], call[2]); }},
    {SYS_listen, [](Held call) { call.listening_socket(); }},
    {SYS_sendto, [](Held call) { call.address(Connect, call[4], call[5]); }},
    {SYS_sendmsg, [](Held call) { send_message(call, call[1]); }},
    {SYS_sendmmsg, send_messages},
    {SYS_shmget, shares_by_key},
    {SYS_semget, shares_by_key},
    {SYS_msgget, shares_by_key},
    {SYS_mq_open, [](Held call) { call.report(Talk, "a message queue"); }},
    {SYS_bpf, talks_to_kernel},
    {SYS_init_module, talks_to_kernel},
    {SYS_finit_module, talks_to_kernel},
    {SYS_delete_module, talks_to_kernel},
    {SYS_seccomp, filter_calls},
    {SYS_io_uring_setup, [](Held call) { call.report(Escape, "a program used io_uring"); }},
    {SYS_mount, mount_something},
    {SYS_umount2, moves_paths},
    {SYS_move_mount, moves_paths},
    {SYS_open_tree, moves_paths},
    {SYS_fsopen, moves_paths},
    {SYS_chroot, moves_paths},
    {SYS_pivot_root, moves_paths},
    {SYS_setns, moves_paths},
    {SYS_open_by_handle_at, moves_paths},
});
// clang-format on

}  // namespace

std::span<const ObservedCall> observed_calls() { return kCalls; }

void describe_call(const seccomp_notif& held, AccessListener& listener) {
  const HeldCall call(held, listener);
  const auto* known = std::ranges::find(kCalls, held.data.nr, &ObservedCall::number);
  if (known != kCalls.end()) return known->describe(call);
  call.report(Escape, "a program made a system call that tspec does not know");
}

}  // namespace tspec

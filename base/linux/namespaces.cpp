#include "base/linux/namespaces.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sched.h>
#include <sys/mount.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <exception>

#include "base/descriptor.hpp"
#include "base/linux/spawn.hpp"
#include "base/linux/system.hpp"

namespace tspec {
namespace {

constexpr std::string_view kWhat = "cannot make a pid namespace";

// Without the privilege for them, they are inside a user namespace in which the process keeps its
// ids.
void unshare_namespaces(int kinds, std::string_view what) {
  if (unshare(kinds) == 0) return;
  const auto write_own = [&](const char* path, const std::string& text) {
    const Descriptor file(checked(open(path, O_WRONLY | O_CLOEXEC), what));
    write_all(file.get(), text, what);
  };
  const uid_t user = geteuid();
  const gid_t group = getegid();
  checked(unshare(CLONE_NEWUSER | kinds), what);
  write_own("/proc/self/setgroups", "deny");
  write_own("/proc/self/uid_map", fmt::format("{0} {0} 1", user));
  write_own("/proc/self/gid_map", fmt::format("{0} {0} 1", group));
}

}  // namespace

void mount_over(const std::string& root, const std::string& copy) {
  const std::string what = "cannot mount a copy over " + root;
  unshare_namespaces(CLONE_NEWNS, what);
  // Otherwise the user's other programs could see the copy too.
  checked(mount(nullptr, "/", nullptr, MS_REC | MS_SLAVE, nullptr), what);
  checked(mount(copy.c_str(), root.c_str(), nullptr, MS_BIND, nullptr), what);
}

bool can_mount_over(const std::string& root, const std::string& copy) {
  // Unsharing cannot be undone, so a child tries it.
  const pid_t child = spawn({.folder = "/", .body = [&] { mount_over(root, copy); }});
  int status = -1;
  TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
  return status == 0;
}

void make_read_only_except(const std::vector<std::string>& writable) {
  for (const std::string& path : writable) {
    if (mount(path.c_str(), path.c_str(), nullptr, MS_BIND | MS_REC, nullptr) != 0) return;
  }
  mount_attr change{.attr_set = MOUNT_ATTR_RDONLY};
  if (syscall(SYS_mount_setattr, AT_FDCWD, "/", AT_RECURSIVE, &change, sizeof change) != 0) return;
  change = {.attr_clr = MOUNT_ATTR_RDONLY};
  for (const std::string& path : writable) {
    // A mount under it may have been read-only from the start, and locked.
    if (syscall(SYS_mount_setattr, AT_FDCWD, path.c_str(), AT_RECURSIVE, &change, sizeof change) !=
        0)
      syscall(SYS_mount_setattr, AT_FDCWD, path.c_str(), 0, &change, sizeof change);
  }
}

pid_t fork_into_pid_namespace(const std::function<void(const std::string&)>& failed) {
  // Unsharing cannot be undone, so a process in between does it.
  if (const pid_t outer = checked(fork(), kWhat)) return outer;
  try {
    unshare_namespaces(CLONE_NEWPID | CLONE_NEWNS, kWhat);
    if (const pid_t first = checked(fork(), kWhat)) {
      close_descriptors(0);
      TEMP_FAILURE_RETRY(waitpid(first, nullptr, 0));
      _exit(0);
    }
    // Otherwise the new /proc could show up outside.
    checked(mount(nullptr, "/", nullptr, MS_REC | MS_SLAVE, nullptr), kWhat);
    checked(mount("proc", "/proc", "proc", MS_NOSUID | MS_NODEV | MS_NOEXEC, nullptr), kWhat);
    return 0;
  } catch (const std::exception& error) {
    failed(error.what());
    _exit(1);
  }
}

}  // namespace tspec

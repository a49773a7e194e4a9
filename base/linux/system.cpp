#include "base/linux/system.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <malloc.h>
#include <poll.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <filesystem>
#include <fstream>

#include "base/strings.hpp"

namespace tspec {

std::size_t usable_cores() {
  cpu_set_t allowed;
  std::size_t cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                          ? CPU_COUNT(&allowed)
                          : sysconf(_SC_NPROCESSORS_ONLN);
  std::string membership;
  std::getline(std::ifstream("/proc/self/cgroup"), membership, '\0');
  cores = std::min(cores, cores_by_quota(membership, "/sys/fs/cgroup").value_or(cores));
  return std::max<std::size_t>(cores, 1);
}

std::optional<std::size_t> cores_by_quota(std::string_view membership, const std::string& mount) {
  std::optional<std::size_t> lowest;
  for (const std::string_view line : split(membership, "\n")) {
    const auto fields = split(line, ":");  // NUMBER:CONTROLLERS:PATH
    if (fields.size() < 3) continue;
    const bool is_v1 = !fields[1].empty();
    if (is_v1 && std::ranges::count(split(fields[1], ","), "cpu") == 0) continue;
    // A container may see only the top of the path, which is then its own group.
    for (std::filesystem::path group = line.substr(fields[2].data() - line.data());;
         group = group.parent_path()) {
      const std::string folder = fmt::format("{}/{}{}/", mount, fields[1], group.native());
      std::int64_t quota = 0;
      std::int64_t period = 0;
      if (is_v1) {
        std::ifstream(folder + "cpu.cfs_quota_us") >> quota;
        std::ifstream(folder + "cpu.cfs_period_us") >> period;
      } else {
        std::ifstream(folder + "cpu.max") >> quota >> period;
      }
      if (quota > 0 && period > 0)
        lowest = std::min<std::size_t>(lowest.value_or(SIZE_MAX), (quota + period - 1) / period);
      if (!group.has_relative_path()) break;
    }
  }
  return lowest;
}

std::string boot_id() {
  std::string id;
  std::ifstream("/proc/sys/kernel/random/boot_id") >> id;
  return id;
}

void require_process_descriptors() {
  const Descriptor own(static_cast<int>(syscall(SYS_pidfd_open, getpid(), 0)));
  if (own || errno == EMFILE || errno == ENFILE) return;
  throw std::runtime_error(
      fmt::format("cannot watch processes, because pidfd_open is refused ({}); tspec needs Linux "
                  "5.9 and a seccomp profile that allows it, as Docker's does from 20.10",
                  std::strerror(errno)));
}

void require_executable_memory() {
  void* page = mmap(nullptr, 1, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (page == MAP_FAILED) throw std::bad_alloc();
  const bool is_allowed = mprotect(page, 1, PROT_READ | PROT_EXEC) == 0;
  munmap(page, 1);
  if (is_allowed) return;
  throw std::runtime_error(
      "tspec compiles tests to machine code, and this process may not make memory executable; "
      "look for systemd's MemoryDenyWriteExecute, PR_SET_MDWE or SELinux's execmem");
}

std::size_t spare_descriptors() {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  std::error_code no_proc;
  const rlim_t open =
      std::distance(std::filesystem::directory_iterator(kOwnDescriptors, no_proc), {});
  return limit.rlim_cur - std::min(limit.rlim_cur, open);
}

void close_descriptors(unsigned first, unsigned last) { close_range(first, last, 0); }

std::set<std::string> paths_open_anywhere() {
  namespace fs = std::filesystem;
  std::set<std::string> paths;
  std::error_code gone;
  for (fs::directory_iterator process("/proc", gone); process != end(process);
       process.increment(gone)) {
    for (fs::directory_iterator fd(process->path() / "fd", gone); fd != end(fd); fd.increment(gone))
      paths.insert(fs::read_symlink(*fd, gone));
  }
  return paths;
}

bool has_hung_up(int socket) {
  pollfd hung_up{socket, POLLRDHUP, 0};
  return poll(&hung_up, 1, 0) > 0;
}

Descriptor memory_file(std::string_view bytes) {
  constexpr std::string_view kWhat = "cannot hold the standard input";
  Descriptor file(checked(memfd_create("stdin", MFD_CLOEXEC), kWhat));
  write_all(file.get(), bytes, kWhat);
  lseek(file.get(), 0, SEEK_SET);
  return file;
}

bool is_mount_point(int folder, const char* name) {
  struct statx status{};
  return statx(folder, name, AT_SYMLINK_NOFOLLOW, 0, &status) != 0 ||
         (status.stx_attributes & STATX_ATTR_MOUNT_ROOT) != 0;
}

std::chrono::system_clock::time_point file_clock_now() {
  using namespace std::chrono;
  timespec now{};
  clock_gettime(CLOCK_REALTIME_COARSE, &now);
  return system_clock::time_point(seconds(now.tv_sec) + nanoseconds(now.tv_nsec));
}

void unblock_all_signals() {
  const sigset_t none{};
  sigprocmask(SIG_SETMASK, &none, nullptr);
}

std::string signal_name(int signal) {
  const char* name = sigabbrev_np(signal);
  return name ? fmt::format("SIG{}", name) : fmt::format("signal {}", signal);
}

void keep_freed_memory() {
  mallopt(M_TRIM_THRESHOLD, 8 << 20);
  mallopt(M_MMAP_THRESHOLD, 4 << 20);
}

void use_huge_pages(void* start, std::size_t size) { madvise(start, size, MADV_HUGEPAGE); }
void enlarge_pipe(int pipe, std::size_t size) { fcntl(pipe, F_SETPIPE_SZ, size); }

std::string resource_limits() {
  std::string text;
  for (const auto resource : {RLIMIT_AS, RLIMIT_CORE, RLIMIT_CPU, RLIMIT_DATA, RLIMIT_FSIZE,
                              RLIMIT_NOFILE, RLIMIT_STACK}) {
    rlimit limit{};
    getrlimit(resource, &limit);
    text += std::to_string(limit.rlim_cur) + " ";
  }
  return text;
}

std::string identity_of_file(const std::string& path) {
  struct statx status{};
  statx(AT_FDCWD, path.c_str(), 0, STATX_INO | STATX_BTIME, &status);
  return std::to_string(status.stx_ino) + " " + std::to_string(status.stx_btime.tv_sec) + " " +
         std::to_string(status.stx_btime.tv_nsec);
}

}  // namespace tspec

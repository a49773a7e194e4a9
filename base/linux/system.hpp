// Small wrappers for Linux and glibc features that POSIX lacks.
#pragma once

#include <chrono>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "base/descriptor.hpp"

namespace tspec {

// A path at which this very program can be started, even if its file has been replaced.
inline constexpr const char* kOwnProgram = "/proc/self/exe";
inline constexpr std::string_view kOwnDescriptors = "/proc/self/fd/";

// The cores that this process may use, given its CPU affinity and cgroup quota.
std::size_t usable_cores();
// The lowest CPU quota of the cgroups in `membership`, which reads like /proc/self/cgroup, and of
// those above them. `mount` is where the hierarchies are.
std::optional<std::size_t> cores_by_quota(std::string_view membership, const std::string& mount);
// The same for all processes of this machine, containers included, until it restarts.
std::string boot_id();
// Both throw std::runtime_error, which names the cause, if a security policy forbids it.
void require_process_descriptors();
void require_executable_memory();
// The limits that programs inherit, as text.
std::string resource_limits();
// How many more file descriptors this process may open.
std::size_t spare_descriptors();
void close_descriptors(unsigned first, unsigned last = ~0U);
// In the processes that this one may examine.
std::set<std::string> paths_open_anywhere();
// Whether the other end has closed, even if there is still something to read.
bool has_hung_up(int socket);

// An anonymous in-memory file that holds `bytes`, positioned at its start.
Descriptor memory_file(std::string_view bytes);
// Also true for bind mounts, and for an entry that cannot be examined.
bool is_mount_point(int folder, const char* name);
// Differs for every file that is made, even at the same path.
std::string identity_of_file(const std::string& path);
// The coarse clock used for file timestamps, which advances every few milliseconds.
std::chrono::system_clock::time_point file_clock_now();

void unblock_all_signals();
// "SIGINT"
std::string signal_name(int signal);
// Tunes malloc to keep freed memory, so that the heap does not shrink and regrow for each test.
void keep_freed_memory();
// These two are only hints.
void use_huge_pages(void* start, std::size_t size);
void enlarge_pipe(int pipe, std::size_t size);

}  // namespace tspec

// Small services of the kernel and of glibc that POSIX lacks.
#pragma once

#include <chrono>
#include <string>
#include <string_view>

#include "base/descriptor.hpp"

namespace tspec {

// A path at which this very program can be started, even if its file has been replaced.
inline constexpr const char* kOwnProgram = "/proc/self/exe";
inline constexpr std::string_view kOwnDescriptors = "/proc/self/fd/";

// The cores that this process may use, by its affinity and its control group's quota.
std::size_t usable_cores();
// How many more it may open.
std::size_t spare_descriptors();
void close_descriptors(unsigned first, unsigned last = ~0U);
// Whether the other end has closed, even if there is still something to read.
bool has_hung_up(int socket);

// A file without a name that holds `bytes`, to be read from its start.
Descriptor memory_file(std::string_view bytes);
// Bind mounts count too, and so does what cannot be examined.
bool is_mount_point(int folder, const char* name);
// The clock that stamps files, which moves in ticks of a few milliseconds.
std::chrono::system_clock::time_point file_clock_now();

// "SIGINT"
std::string signal_name(int signal);
// Keeps the heap from shrinking and growing again around each test.
void keep_freed_memory();
// These two are only hints.
void use_huge_pages(void* start, std::size_t size);
void enlarge_pipe(int pipe, std::size_t size);

}  // namespace tspec

// File helpers: bounded reads, atomic writes, patterns and safe recursive removal.
#pragma once

#include <sys/stat.h>

#include <chrono>
#include <cstddef>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tspec {

// All throw std::system_error with the path in the message.

// Refuses pipes and devices, which could block, and anything over `limit` bytes.
std::string read_file(const std::string& path, std::size_t limit);

// Empty if it cannot be read.
std::string read_or_empty(const std::string& path, std::size_t limit);
// The same for the last `count` bytes of a file, but none before `start`.
std::string read_end_or_empty(const std::string& path, std::size_t count, off_t start = 0);

// Creates parent directories too. The file must not exist yet.
void create_file(const std::string& path, std::string_view bytes, int mode);

// Whether the path names an open file descriptor, such as /dev/stderr or /dev/fd/3.
bool names_descriptor(std::string_view path);

// Replaces the file atomically, keeping its mode and owner and following symlinks. A pipe, a device
// or an open descriptor is appended to instead.
void replace_file(const std::string& path, std::string_view bytes);

// Replaces or creates a user's source file if `is_unchanged` returns true. A lock serialises
// concurrent calls. Throws std::runtime_error, also for a read-only or hard-linked file.
void rewrite_file(const std::string& path, std::string_view bytes,
                  const std::function<bool()>& is_unchanged);

// When the file's contents or attributes last changed. Nothing if there is no such file.
std::optional<std::chrono::system_clock::time_point> time_of_last_change(const std::string& path);

// A new folder that only this user can enter, named `prefix` and six random characters.
std::string make_unique_folder(const std::string& prefix);

// Like rm -rf. Removes read-only directories too, but follows no symlink and crosses no mount.
void remove_tree(const std::string& path);

// The nearest folder, from `folder` up, that holds `name`.
std::optional<std::filesystem::path> find_above(std::filesystem::path folder,
                                                std::string_view name);
// Whether `path` is `folder` or is under it. Purely lexical.
bool lies_in(const std::filesystem::path& path, const std::filesystem::path& folder);
// Resolves `path` against `folder`, unless it is absolute.
std::string path_from(std::string_view folder, std::string_view path);

// Sets the process's umask until the end of a scope.
class ScopedUmask {
 public:
  explicit ScopedUmask(mode_t mask) : earlier_(umask(mask)) {}
  ScopedUmask(const ScopedUmask&) = delete;
  ~ScopedUmask() { umask(earlier_); }

 private:
  mode_t earlier_;
};

// Shell patterns for paths, with ** for any number of folders. As in a shell, a wildcard does not
// match a leading dot.
bool matches_glob(std::string_view pattern, std::string_view path);

// The matching paths under `folder`, sorted and relative to it.
std::vector<std::string> find_glob(const std::string& folder, std::string_view pattern);

}  // namespace tspec

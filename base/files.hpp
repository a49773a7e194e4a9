// File helpers: bounded reads, atomic writes and safe recursive removal.
#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace tspec {

// All throw std::system_error with the path in the message.

// Refuses pipes and devices, which could block, and anything over `limit` bytes.
std::string read_file(const std::string& path, std::size_t limit);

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

// Resolves `path` against `folder`, unless it is absolute.
std::string path_from(std::string_view folder, std::string_view path);

}  // namespace tspec

// Reading, writing and removing files without hanging, tearing or reaching too far.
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

// Makes its folders. The file must not exist yet.
void create_file(const std::string& path, std::string_view bytes, int mode);

// Such as /dev/stderr.
bool names_descriptor(std::string_view path);

// Readers see the old file or the new one, whole. Keeps its mode and owner, and writes through a
// link. A pipe, a device or an open descriptor is appended to.
void replace_file(const std::string& path, std::string_view bytes);

// Replaces a user's source file, or creates it, if `is_unchanged` holds under a lock that other
// calls of this take too. Refuses a read-only file and one with hard links. Throws
// std::runtime_error.
void rewrite_file(const std::string& path, std::string_view bytes,
                  const std::function<bool()>& is_unchanged);

// Of its contents or its attributes. Nothing if there is no such file.
std::optional<std::chrono::system_clock::time_point> time_of_last_change(const std::string& path);

// A new folder that only this user can enter, named `prefix` and six random characters.
std::string make_unique_folder(const std::string& prefix);

// Removes read-only folders too, but follows no link and enters no mount.
void remove_tree(const std::string& path);

// `path` if it is absolute, else the same from `folder`.
std::string path_from(std::string_view folder, std::string_view path);

}  // namespace tspec

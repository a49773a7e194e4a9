// Lists and copies the files, links and folders under a folder. No link is followed.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <functional>
#include <map>
#include <optional>
#include <string>

namespace tspec::mutation {

// All throw std::system_error, unless they say otherwise.

struct Entry {
  mode_t mode = 0;
  std::int64_t size = 0;
  std::chrono::nanoseconds modified{};
  std::chrono::nanoseconds changed{};
  ino_t inode = 0;

  bool operator==(const Entry&) const = default;
};

// Keyed by relative path, so a directory comes before its contents.
using Listing = std::map<std::string, Entry>;

std::optional<Entry> look_at(const std::string& path);

// `accepts` may leave out an entry with all below it. What cannot be read is left out too.
Listing list_tree(const std::string& top,
                  const std::function<bool(const std::string&, const Entry&)>& accepts = {});

// A directory is created empty, not copied recursively. `to` must not exist.
void copy_entry(const std::string& from, const std::string& to, const Entry& entry);
void set_modified(const std::string& path, std::chrono::nanoseconds time);
std::chrono::nanoseconds time_now();

// Both leave out tspec's own state, and throw std::runtime_error if the project is too large.
Listing list_project(const std::string& root);
void copy_project(const std::string& root, const std::string& to);

bool is_under(std::string_view path, std::string_view folder);

std::vector<std::string> folders_in(const Listing& listing);

}  // namespace tspec::mutation

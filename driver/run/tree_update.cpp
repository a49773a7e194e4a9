// Brings a golden folder in line with a test's, one entry at a time.
#include <filesystem>
#include <ranges>

#include "base/files.hpp"
#include "driver/run/rewrite.hpp"

namespace tspec {
namespace {

namespace fs = std::filesystem;
using Kind = TreeEntry::Kind;

bool stays_in_place(const TreeEntry& entry, const fs::file_status& now) {
  if (entry.kind == Kind::Folder) return fs::is_directory(now);
  return (entry.kind == Kind::File || entry.kind == Kind::Program) && fs::is_regular_file(now);
}

void write_entry(const fs::path& path, const TreeEntry& entry) {
  if (entry.kind == Kind::Folder) fs::create_directories(path);
  if (entry.kind == Kind::Link) fs::create_symlink(entry.content, path);
  if (entry.kind != Kind::File && entry.kind != Kind::Program) return;
  rewrite_file(path, entry.content, [] { return true; });
  fs::permissions(path, fs::perms::owner_exec | fs::perms::group_exec | fs::perms::others_exec,
                  entry.kind == Kind::Program ? fs::perm_options::add : fs::perm_options::remove);
}

}  // namespace

void copy_replaced_files(const std::string& golden, const std::vector<TreeEntry>& entries,
                         const std::function<fs::path()>& destination) {
  for (const TreeEntry& entry : entries) {
    const fs::path path = fs::path(golden) / entry.path;
    std::error_code absent;
    if (!fs::is_regular_file(fs::symlink_status(path, absent))) continue;
    const fs::path copy = destination() / entry.path;
    fs::create_directories(copy.parent_path());
    fs::copy_file(path, copy);
  }
}

void rewrite_tree(const std::string& golden, const std::vector<TreeEntry>& entries,
                  std::chrono::system_clock::time_point run_start) {
  const fs::path folder = golden;
  if (fs::exists(folder) && !fs::is_directory(folder))
    throw std::runtime_error(golden + " is no folder");
  std::error_code absent;
  for (const auto& entry : fs::recursive_directory_iterator(folder, absent)) {
    if (!entry.is_symlink() && time_of_last_change(entry.path()) >= run_start)
      throw std::runtime_error(entry.path().native() + " was changed during the run; try again");
  }
  // Children go first, so that no folder is removed with anything in it, and no link is followed.
  for (const TreeEntry& entry : std::views::reverse(entries)) {
    const fs::path path = folder / entry.path;
    if (entry.path == "." || !fs::is_directory(path.parent_path(), absent) ||
        fs::canonical(path.parent_path()) != path.parent_path())
      continue;
    if (!stays_in_place(entry, fs::symlink_status(path))) fs::remove(path);
  }
  fs::create_directories(folder);
  for (const TreeEntry& entry : entries) write_entry(folder / entry.path, entry);
}

}  // namespace tspec

// Shell patterns for paths, with ** for any number of folders. As in a shell, a wildcard does not
// match a leading dot.
#include "base/files.hpp"

#include <fnmatch.h>

#include <filesystem>
#include <set>

#include "base/strings.hpp"

namespace tspec {
namespace {

namespace fs = std::filesystem;

bool matches_name(std::string_view pattern, std::string_view name) {
  return fnmatch(std::string(pattern).c_str(), std::string(name).c_str(), FNM_PERIOD) == 0;
}

// A folder that cannot be listed is an error, because tests would go missing. One that has just
// been removed is empty.
fs::directory_iterator entries_of(const fs::path& folder) try {
  return fs::directory_iterator(folder);
} catch (const fs::filesystem_error& error) {
  if (error.code() != std::errc::no_such_file_or_directory) throw;
  return {};
}

void add_matches(const fs::path& base, const fs::path& folder, std::string_view part,
                 std::set<fs::path>& found) {
  if (!fs::is_directory(base / folder)) return;
  if (part.find_first_of("*?[\\") == std::string_view::npos) {
    if (fs::exists(fs::symlink_status(base / folder / part))) found.insert(folder / part);
    return;
  }
  if (part == "**" && !found.insert(folder).second) return;
  for (const fs::directory_entry& entry : entries_of(base / folder)) {
    const fs::path name = entry.path().filename();
    if (!matches_name(part, name.native())) continue;
    if (part == "**" && entry.is_directory() && !entry.is_symlink()) {
      add_matches(base, folder / name, part, found);
    } else {
      found.insert(folder / name);
    }
  }
}

}  // namespace

bool matches_glob(std::string_view pattern, std::string_view path) {
  const auto names = split(path, "/");
  // Whether the pattern so far matches the first i names.
  std::vector<bool> reached(names.size() + 1);
  reached[0] = true;
  for (const std::string_view part : split(pattern, "/")) {
    if (part == ".") continue;
    std::vector<bool> next = part == "**" ? reached : std::vector<bool>(reached.size());
    for (std::size_t i = 0; i < names.size(); ++i) {
      if ((part == "**" ? next[i] : reached[i]) && matches_name(part, names[i])) next[i + 1] = true;
    }
    reached = std::move(next);
  }
  return reached.back();
}

std::vector<std::string> find_glob(const std::string& folder, std::string_view pattern) {
  std::set<fs::path> paths = {pattern.starts_with('/') ? "/" : ""};
  for (const std::string_view part : split(pattern, "/")) {
    std::set<fs::path> next;
    for (const fs::path& path : paths) add_matches(folder, path, part, next);
    paths = std::move(next);
  }
  std::set<std::string> sorted(paths.begin(), paths.end());
  sorted.erase("");
  return {sorted.begin(), sorted.end()};
}

}  // namespace tspec

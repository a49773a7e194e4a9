#include "runtime/selection/discovery.hpp"

#include <algorithm>
#include <set>

#include "grammar/strings.hpp"
#include "runtime/process/launcher.hpp"
#include "runtime/support/glob.hpp"

namespace tspec {
namespace {

namespace fs = std::filesystem;

std::optional<fs::path> find_above(fs::path folder, std::string_view name) {
  for (std::error_code unreadable; !fs::exists(folder / name, unreadable);
       folder = folder.parent_path()) {
    if (folder == folder.parent_path()) return std::nullopt;
  }
  return folder;
}

class Walk {
 public:
  Walk(const fs::path& root, const std::vector<std::string>& patterns)
      : root_(root), patterns_(patterns) {}

  std::vector<fs::path> found;

  void enter(const fs::path& folder, bool is_start) {
    std::error_code unreadable;
    if (is_start ? find_above(folder, ".git").has_value() : fs::exists(folder / ".git", unreadable))
      ask_git(folder);
    // A folder that cannot be listed is an error, because tests could go missing.
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
      const fs::path& path = entry.path();
      if (path.filename() == ".git" || path.filename() == ".tspec" ||
          ignored_.contains(path.native()))
        continue;
      if (!entry.is_symlink() && entry.is_directory()) {
        enter(path, false);
      } else if (path.filename() != kProjectFile && matches(path) &&
                 !entry.is_directory(unreadable)) {
        found.push_back(path);
      }
    }
  }

 private:
  // If git cannot answer, nothing counts as ignored.
  void ask_git(const fs::path& folder) {
    const std::string listed =
        output_of({"git", "-c", "core.fsmonitor=false", "ls-files", "-z", "--others", "--ignored",
                   "--exclude-standard", "--directory"},
                  folder)
            .value_or("");
    for (std::string_view path : split(listed, {"\0", 1})) {
      if (path.ends_with('/')) path.remove_suffix(1);
      ignored_.insert(folder / path);
    }
  }

  bool matches(const fs::path& path) const {
    if (patterns_.empty())
      return path.extension() == ".tspec" && !path.filename().native().starts_with('.');
    return std::ranges::any_of(patterns_, [&](const std::string& pattern) {
      return matches_glob(
          pattern,
          (contains(pattern, "/") ? path.lexically_relative(root_) : path.filename()).native());
    });
  }

  const fs::path& root_;
  const std::vector<std::string>& patterns_;
  std::set<std::string> ignored_;
};

}  // namespace

std::optional<fs::path> find_project(const fs::path& folder) {
  return find_above(folder, kProjectFile);
}

std::vector<fs::path> discover(const fs::path& folder, const fs::path& root,
                               const std::vector<std::string>& patterns) {
  Walk walk(root, patterns);
  walk.enter(folder, true);
  std::ranges::sort(walk.found);
  return std::move(walk.found);
}

}  // namespace tspec

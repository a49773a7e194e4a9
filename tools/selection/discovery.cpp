#include "tools/selection/discovery.hpp"

#include <algorithm>
#include <deque>
#include <limits>
#include <set>

#include "base/files.hpp"
#include "base/strings.hpp"
#include "runtime/process/git.hpp"

namespace tspec {
namespace {

namespace fs = std::filesystem;

// Breadth first. Links are followed last, so that a folder is met under its own name if it can be.
class Walk {
 public:
  Walk(const fs::path& root, FileTest is_wanted) : root_(root), is_wanted_(std::move(is_wanted)) {}

  // Otherwise a folder that cannot be listed is an error, because tests could go missing.
  bool skips_unreadable = false;
  std::size_t entries_left = std::numeric_limits<std::size_t>::max();

  std::vector<fs::path> files_under(const fs::path& start) {
    const fs::path real_start = fs::canonical(start);
    folders_.push_back({start, real_start, true});
    while (entries_left > 0 && !(folders_.empty() && links_.empty())) {
      std::deque<Folder>& queue = folders_.empty() ? links_ : folders_;
      const Folder folder = std::move(queue.front());
      queue.pop_front();
      const bool is_above_start = folder.real != real_start && lies_in(real_start, folder.real);
      if (!is_above_start && entered_.insert(folder.real).second) enter(folder);
    }
    std::ranges::sort(found_);
    return std::move(found_);
  }

 private:
  struct Folder {
    fs::path path;
    fs::path real;
    bool is_start = false;  // of the walk, or behind a link
  };

  void enter(const Folder& folder) {
    std::error_code unreadable;
    if (folder.is_start ? find_above(folder.real, ".git").has_value()
                        : fs::exists(folder.path / ".git", unreadable))
      ask_git(folder.path);
    std::vector<fs::directory_entry> entries;
    try {
      entries.assign(fs::directory_iterator(folder.path), {});
    } catch (const fs::filesystem_error& error) {
      // A build or another run may have just removed it.
      if (!skips_unreadable && error.code() != std::errc::no_such_file_or_directory) throw;
    }
    std::ranges::sort(
        entries, {}, [](const auto& entry) -> const std::string& { return entry.path().native(); });
    entries_left -= std::min(entries_left, entries.size());
    for (const fs::directory_entry& entry : entries) {
      const fs::path& path = entry.path();
      const fs::path name = path.filename();
      if (name == ".git" || name == ".tspec" || ignored_.contains(path.native())) continue;
      if (!entry.is_directory(unreadable)) {
        if (name != kProjectFile && is_wanted_(path)) found_.push_back(path);
      } else if (!entry.is_symlink()) {
        folders_.push_back({path, folder.real / name});
      } else if (const fs::path real = fs::canonical(path, unreadable);
                 !unreadable && !lies_in(folder.real, real)) {
        links_.push_back({lies_in(real, root_) ? real : path, real, true});
      }
    }
  }

  // If git cannot answer, nothing counts as ignored.
  void ask_git(const fs::path& folder) {
    const std::string listed = output_of_git({"ls-files", "-z", "--others", "--ignored",
                                              "--exclude-standard", "--directory"},
                                             folder)
                                   .value_or("");
    for (std::string_view path : split(listed, {"\0", 1})) {
      if (path.ends_with('/')) path.remove_suffix(1);
      ignored_.insert(folder / path);
    }
  }

  const fs::path& root_;
  FileTest is_wanted_;
  std::deque<Folder> folders_;
  std::deque<Folder> links_;
  std::set<std::string> entered_;
  std::set<std::string> ignored_;
  std::vector<fs::path> found_;
};

}  // namespace

std::optional<fs::path> find_project(const fs::path& folder) {
  return find_above(folder, kProjectFile);
}

std::vector<fs::path> discover(const fs::path& folder, const fs::path& root,
                               const std::vector<std::string>& patterns) {
  const auto matches = [&](const fs::path& path) {
    if (patterns.empty())
      return path.extension() == ".tspec" && !path.filename().native().starts_with('.');
    return std::ranges::any_of(patterns, [&](const std::string& pattern) {
      return matches_glob(
          pattern,
          (contains(pattern, "/") ? path.lexically_relative(root) : path.filename()).native());
    });
  };
  return Walk(root, matches).files_under(folder);
}

std::vector<fs::path> find_nearby(const fs::path& root, FileTest is_wanted) {
  Walk walk(root, std::move(is_wanted));
  walk.skips_unreadable = true;
  walk.entries_left = 20'000;
  return walk.files_under(root);
}

}  // namespace tspec

#include "driver/untracked_files.hpp"

#include <unordered_set>

#include "base/files.hpp"
#include "base/strings.hpp"
#include "base/variables.hpp"
#include "driver/program_files.hpp"
#include "driver/sought_files.hpp"
#include "runtime/process/git.hpp"
#include "tools/selection/discovery.hpp"

namespace tspec {
namespace {

namespace fs = std::filesystem;

bool reaches_above_root(const Unit& unit) {
  const std::string_view text = unit.source->text();
  return unit.kind != UnitKind::Standard &&
         (contains(text, "}}/..") || contains(text, " ../") || contains(text, "-C .."));
}

class Lister {
 public:
  // Without git, nothing says which files a BUILD makes the program from.
  Lister(const std::string& root, const std::optional<std::string>& checkout, bool has_builds)
      : files{checkout.value_or(root), root}, all_are_sources_(!checkout && has_builds) {
    const std::string listed = checkout ? ask_git({"ls-files", "-z"}, *checkout) : "";
    for (const std::string_view name : split(listed, {"\0", 1})) {
      const fs::path path = files.top / name;
      tracked_.insert(path);
      fs::path folder = path.parent_path();
      while (tracked_folders.insert(folder).second) folder = folder.parent_path();
    }
  }

  void add_tree(const fs::path& folder) {
    files.folders.push_back(folder);
    // Another job may remove things meanwhile.
    std::error_code gone;
    for (fs::directory_iterator entry(folder, gone); entry != end(entry); entry.increment(gone)) {
      const fs::path& path = entry->path();
      if (tracked_.contains(path) && !entry->is_directory(gone)) continue;
      if (path.filename() == "__pycache__") files.bytecode_folders.push_back(path);
      if (is_left_unlisted(path) || path.native().starts_with(of_other_runs_)) continue;
      if (!entry->is_directory(gone)) {
        add_file(path);
      } else if (!entry->is_symlink(gone)) {
        add_tree(path);
      } else {
        files.data.push_back(path);
        if (!lies_in(fs::weakly_canonical(path, gone), files.top)) add_outside(path);
      }
    }
  }

  void add_outside(const fs::path& folder) {
    for (const fs::path& path : find_nearby(folder, is_readable_file)) add_file(path);
  }

  UntrackedFiles files;
  std::set<fs::path> tracked_folders;

 private:
  void add_file(const fs::path& path) {
    if (!is_readable_file(path)) return;
    const bool always_counts = all_are_sources_ || is_code(path) || holds_settings(path);
    (always_counts ? files.programs : files.data).push_back(path);
  }

  bool all_are_sources_;
  std::unordered_set<std::string> tracked_;
  std::string of_other_runs_ = fs::path(own_variable("TMPDIR")) / "tspec-";
};

}  // namespace

bool is_left_unlisted(const fs::path& path) {
  return is_among(path.filename().native(), {".git", ".tspec", "__pycache__"});
}

UntrackedFiles untracked_files_of(const Workspace& workspace, const Plan& plan) {
  const std::string& root = workspace.world().root;
  const std::optional<std::string> checkout = top_of_checkout(root);
  Lister lister(root, checkout, has_builds(plan));
  lister.add_tree(fs::path(lister.files.top));
  if (!checkout && std::ranges::any_of(workspace.program().units, reaches_above_root))
    lister.add_outside(fs::path(root).parent_path());
  lister.files.sought = sought_among(lister.files, std::move(lister.tracked_folders), workspace);
  return std::move(lister.files);
}

}  // namespace tspec

#include "tools/caching/inputs.hpp"

#include <algorithm>
#include <filesystem>
#include <set>

#include "base/files.hpp"
#include "base/visible.hpp"

namespace tspec {
namespace {

namespace fs = std::filesystem;

// The root is a name, even if it has [ or * in it.
std::string from_root(const std::string& root, std::string_view pattern) {
  if (pattern == root) return ".";
  if (pattern.starts_with(root + "/")) pattern.remove_prefix(root.size() + 1);
  while (pattern.size() > 1 && pattern.ends_with('/')) pattern.remove_suffix(1);
  return std::string(pattern);
}

class InputFinder {
 public:
  InputFinder(const std::string& root, const std::vector<std::string>& patterns) : root_(root) {
    for (const std::string& pattern : patterns) {
      if (pattern.starts_with('!')) exclusions_.push_back(from_root(root, pattern.substr(1)));
    }
    for (const std::string& pattern : patterns) {
      if (!pattern.starts_with('!')) add_matches(pattern);
    }
    if (found.empty()) throw std::runtime_error("no input is left after the exclusions");
  }

  std::set<std::string> found;

 private:
  void add_matches(const std::string& pattern) {
    const std::string relative = from_root(root_, pattern);
    // A value, such as a file of an EACH, may have such characters in its name.
    const bool is_name = !relative.empty() && fs::exists(path_from(root_, relative));
    std::vector<std::string> matches = find_glob(root_, relative);
    if (is_name) matches.push_back(relative);
    if (matches.empty()) throw std::runtime_error("no file matches " + in_quotes(pattern));
    for (const std::string& match : matches) add(fs::path(match).lexically_normal());
  }

  bool is_excluded(const fs::path& path) const {
    for (fs::path part = path; part.has_relative_path(); part = part.parent_path()) {
      const auto matches = [&](const std::string& glob) {
        return matches_glob(glob, part.native());
      };
      if (std::ranges::any_of(exclusions_, matches)) return true;
    }
    return false;
  }

  void add(const fs::path& path) {
    if (is_excluded(path) || !found.insert(path).second) return;
    const fs::path whole = path_from(root_, path.native());
    std::error_code dangling;
    // Links can lead to one folder in many ways, or in a circle.
    if (!fs::is_directory(whole, dangling) || !entered_.insert(fs::canonical(whole)).second) return;
    const std::set<fs::path> entries(fs::directory_iterator(whole), {});
    for (const fs::path& entry : entries) {
      const fs::path name = entry.filename();
      if (name != ".git" && name != ".tspec") add((path / name).lexically_normal());
    }
  }

  const std::string& root_;
  std::vector<std::string> exclusions_;
  std::set<fs::path> entered_;
};

}  // namespace

std::vector<std::string> find_inputs(const std::string& root,
                                     const std::vector<std::string>& patterns) {
  const InputFinder finder(root, patterns);
  return {finder.found.begin(), finder.found.end()};
}

}  // namespace tspec

#include "tools/mutation/layout.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <filesystem>
#include <utility>

#include "base/files.hpp"
#include "base/state_folder.hpp"
#include "base/strings.hpp"
#include "tools/mutation/copies/tree.hpp"

namespace tspec::mutation {
namespace {

namespace fs = std::filesystem;

bool is_by_product(const fs::path& path) {
  const std::string name = path.filename();
  const bool is_editors = name.ends_with('~') || name == ".DS_Store" ||
                          is_among(path.extension().native(), {".bak", ".orig"}) ||
                          name.starts_with(".#") ||
                          (name.starts_with('#') && name.ends_with('#')) ||
                          (name.starts_with('.') && path.extension().native().starts_with(".sw"));
  return is_editors || is_under(path.native(), ".git") || contains(path.native(), "__pycache__");
}

bool takes_own_output(const fs::path& file) {
  std::error_code closed;
  return fs::equivalent(file, "/dev/stdout", closed) || fs::equivalent(file, "/dev/stderr", closed);
}

bool lies_in_any(fs::path path, const std::set<std::string>& outputs) {
  while (!path.empty() && !outputs.contains(path)) path = path.parent_path();
  return !path.empty();
}

}  // namespace

std::map<std::string, Layout::Change> Layout::update(const Setup& setup) {
  std::map<std::string, File> gone = std::exchange(files, {});
  if (const auto cache = user_cache_folder()) outputs.insert(fs::proximate(*cache, setup.root));
  std::map<std::string, Change> changed;
  for (const auto& [path, entry] : list_project(setup.root)) {
    if (is_by_product(path)) continue;
    const File& now = files[path] = {entry.mode & (S_IFMT | S_IRWXU), entry.size};
    const auto known = gone.extract(path);
    const bool has_same_mode = known && known.mapped().mode == now.mode;
    if (has_same_mode && known.mapped().size == now.size) continue;
    const std::string file = path_from(setup.root, path);
    if (S_ISREG(now.mode) && (takes_own_output(file) || setup.is_report(file)))
      outputs.insert(path);
    changed[path] = has_same_mode ? Change::Size : Change::Other;
  }
  for (const auto& entry : gone) changed[entry.first] = Change::Other;
  std::set<std::string> folders;
  for (const auto& entry : changed) folders.insert(fs::path(entry.first).parent_path());
  std::erase_if(changed, [&](const auto& entry) {
    return folders.contains(entry.first) || lies_in_any(entry.first, outputs);
  });
  return changed;
}

}  // namespace tspec::mutation

#include "tools/mutation/layout.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <filesystem>
#include <utility>

#include "base/files.hpp"
#include "base/state_folder.hpp"
#include "base/strings.hpp"
#include "tools/mutation/copies/tree.hpp"
#include "tools/mutation/report.hpp"

namespace tspec::mutation {
namespace {

namespace fs = std::filesystem;

bool is_by_product(const fs::path& path) {
  const std::string name = path.filename();
  const bool is_editors = name.ends_with('~') || name.starts_with(".#") ||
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

std::set<std::string> Layout::update(const std::string& root) {
  std::map<std::string, mode_t> gone = std::exchange(modes, {});
  const bool is_first = gone.empty();
  if (const auto cache = user_cache_folder()) outputs.insert(fs::proximate(*cache, root));
  std::set<std::string> changed;
  for (const auto& [path, entry] : list_project(root)) {
    if (is_by_product(path)) continue;
    const mode_t mode = modes[path] = (entry.mode & (S_IFMT | S_IRWXU)) | (entry.size == 0 ? 1 : 0);
    const auto known = gone.extract(path);
    if (known && known.mapped() == mode) continue;
    const std::string file = path_from(root, path);
    const bool may_be_report = !is_first && S_ISREG(mode) && path.ends_with(".json");
    if (takes_own_output(file) ||
        (may_be_report && is_json_report(read_or_empty(file, kMaxFileBytes))))
      outputs.insert(path);
    changed.insert(path);
  }
  for (const auto& entry : gone) changed.insert(entry.first);
  std::erase_if(changed, [&](const std::string& path) { return lies_in_any(path, outputs); });
  return changed;
}

}  // namespace tspec::mutation

#include "driver/unused_files.hpp"

#include <filesystem>
#include <set>

#include "base/files.hpp"
#include "compiler/expand/used_files.hpp"
#include "tools/selection/affected.hpp"

namespace tspec {

namespace fs = std::filesystem;

std::vector<std::string> find_unused_files(Workspace& workspace) {
  const Plan plan = workspace.compile_all();
  const fs::path root = workspace.world().root;
  std::set<fs::path> used;
  std::set<std::tuple<fs::path, fs::path, bool>> kinds;  // folder, extension, whether a folder
  for (const Test* test : plan.tests) {
    for (const fs::path path : defining_files_of(*test, workspace.world(), plan.code).expected) {
      const fs::path plain = (path / "").parent_path();
      used.insert(plain);
      const bool is_tree = fs::is_directory(plain);
      if (lies_in(plain.parent_path(), root) && fs::exists(plain))
        kinds.emplace(plain.parent_path(), plain.extension(), is_tree);
    }
  }
  const auto is_mentioned = [&](const fs::path& path) {
    return std::ranges::any_of(workspace.program().units, [&](const Unit& unit) {
      return lies_in(unit.path, path) || (unit.kind != UnitKind::Standard &&
                                          contains(unit.source->text(), path.filename().native()));
    });
  };
  std::set<std::string> unused;
  for (const auto& [folder, extension, is_tree] : kinds) {
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
      const fs::path& path = entry.path();
      const std::string relative = path.lexically_relative(root).native() + (is_tree ? "/" : "");
      if (path.extension() == extension && entry.is_directory() == is_tree &&
          !used.contains(path) && !path.filename().native().starts_with('.') &&
          !is_read_by_a_test(workspace.ownership(), relative) && !is_mentioned(path))
        unused.insert(path.lexically_proximate(workspace.request().working_folder));
    }
  }
  return {unused.begin(), unused.end()};
}

}  // namespace tspec

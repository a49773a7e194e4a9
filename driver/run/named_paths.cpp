#include "driver/run/named_paths.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "base/files.hpp"
#include "driver/project.hpp"
#include "runtime/regex/regex.hpp"

namespace tspec {
namespace {

namespace fs = std::filesystem;

class Silence : public Notices {
  void note(std::string_view /*message*/) override {}
  void warn(std::string_view /*message*/) override {}
  void error(std::string_view /*message*/) override {}
  void show(const Diagnostic& /*diagnostic*/) override {}
};

// As in `<{{ROOT}}/golden/input`.
bool names_file_in(const std::string& golden, const Unit& unit, const std::string& root) {
  const auto from = [&](const fs::path& start) {
    return escape_regex(fs::proximate(golden, start).native());
  };
  const Regex use(R"((?:ROOT\}\}"?/)" + from(root) + R"(|(?:HERE\}\}|TESTDIR\}?).?/)" +
                  from(unit.path.parent_path()) + R"()/[^\s"'])");
  return use.search(unit.source->text()).has_value();
}

// A command may put the path together in many ways.
bool mentions_deleted_file(const std::string& golden, const Unit& unit, const Update& update) {
  const auto mentions = [&](const fs::path& path) {
    const Regex word(R"((?<![\w.-]))" + escape_regex(path.filename().native()) + R"((?![\w.-]))");
    return word.search(unit.source->text()).has_value();
  };
  return unit.source->name() != update.location.file && mentions(golden) &&
         std::ranges::any_of(update.entries, [&](const TreeEntry& entry) {
           return entry.kind == TreeEntry::Kind::Missing && mentions(entry.path);
         });
}

}  // namespace

std::string NamedPaths::obstacle_to_updating(const std::string& golden, const Update& update) {
  std::error_code unreadable;
  if (!fs::exists(golden, unreadable)) return "";
  static Silence silence;
  try {
    if (!whole_)
      whole_.emplace(InputOptions{.arguments = workspace_.world().arguments}, silence,
                     Workspace::Warnings::Hide, with_all_suites(workspace_.request()), real_disk());
  } catch (const UserError&) {
    return "another suite may use its files, and has an error that `tspec check` shows";
  }
  for (const auto& [named, is_golden] : whole_->ownership().named_paths) {
    const std::string path = fs::weakly_canonical(named, unreadable);
    if (lies_in(path, golden) && (!is_golden || path != golden))
      return fmt::format("a test also uses {}", fs::proximate(path).native());
  }
  for (const Unit& unit : whole_->program().units) {
    if (unit.kind == UnitKind::Standard) continue;
    if (lies_in(real_disk().identity(unit.path), golden))
      return fmt::format("it holds the suite {}", unit.source->name());
    if (names_file_in(golden, unit, workspace_.world().root) ||
        mentions_deleted_file(golden, unit, update))
      return fmt::format("{} also uses a file in it", unit.source->name());
  }
  return "";
}

}  // namespace tspec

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

// Commands are not parsed, so this looks for the folder's path from the root or from the suite.
bool mentions_path_in(const std::string& golden, const Unit& unit, const std::string& root) {
  const auto from = [&](const fs::path& start) {
    return escape_regex(fs::proximate(golden, start).native());
  };
  const Regex use(
      fmt::format(R"((?<![\w.-])(?:{}|{})/[^\s"'])", from(root), from(unit.path.parent_path())));
  return use.search(unit.source->text()).has_value();
}

}  // namespace

std::string NamedPaths::obstacle_to_updating(const std::string& path, const Update& update) {
  std::error_code unreadable;
  if (!fs::exists(path, unreadable)) return "";
  if (!inputs_) load_suites();
  return update.kind == Update::Kind::Tree ? other_use_of_folder(path, update)
                                           : other_use_of_file(path);
}

void NamedPaths::load_suites() {
  static Silence silence;
  inputs_.emplace();
  const auto load = [&](std::optional<Workspace>& suites, CheckRequest request) {
    try {
      suites.emplace(InputOptions{.arguments = workspace_.world().arguments}, silence,
                     Workspace::Warnings::Hide, std::move(request), real_disk());
    } catch (const UserError&) {
      return false;
    }
    inputs_->merge(named_inputs(*suites, suites->compile_all()));
    return true;
  };
  const CheckRequest all = with_all_suites(workspace_.request());
  if (load(whole_, all)) return;
  // One suite's error must not keep every expected file from being updated.
  for (const fs::path& suite : all.suites) {
    CheckRequest request = all;
    request.suites = {suite};
    std::optional<Workspace> one;
    if (!load(one, std::move(request))) broken_suites_.push_back(suite);
  }
}

std::string NamedPaths::other_use_of_file(const std::string& file) const {
  if (const auto reader = inputs_->find(file); reader != inputs_->end())
    return fmt::format("{} is an input of {}", fs::proximate(file).native(), reader->second);
  for (const fs::path& suite : broken_suites_) {
    if (contains(read_or_empty(suite, kMaxFileBytes), fs::path(file).filename().native()))
      return fmt::format("{} names this file, and has an error that `tspec check` shows",
                         fs::proximate(suite).native());
  }
  return "";
}

std::string NamedPaths::other_use_of_folder(const std::string& golden, const Update& update) const {
  if (!whole_) return "another suite may use its files, and has an error that `tspec check` shows";
  std::error_code unreadable;
  for (const auto& [named, is_golden] : whole_->ownership().named_paths) {
    const std::string path = fs::weakly_canonical(named, unreadable);
    if (lies_in(path, golden) && (!is_golden || path != golden))
      return fmt::format("a test also uses {}", fs::proximate(path).native());
  }
  const bool deletes =
      std::ranges::count(update.entries, TreeEntry::Kind::Missing, &TreeEntry::kind) > 0;
  for (const Unit& unit : whole_->program().units) {
    if (unit.kind == UnitKind::Standard) continue;
    if (lies_in(real_disk().identity(unit.path), golden))
      return fmt::format("it holds the suite {}", unit.source->name());
    if (deletes && mentions_path_in(golden, unit, workspace_.world().root))
      return fmt::format("{} also uses a file in it; if none that would be deleted, delete those",
                         unit.source->name());
  }
  for (const TreeEntry& entry : update.entries) {
    if (std::string use = other_use_of_file(fs::path(golden) / entry.path); !use.empty())
      return use;
  }
  return "";
}

}  // namespace tspec

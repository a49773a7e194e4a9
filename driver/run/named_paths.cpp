#include "driver/run/named_paths.hpp"

#include <fmt/core.h>

#include <filesystem>

#include "base/files.hpp"
#include "driver/project.hpp"

namespace tspec {
namespace {

namespace fs = std::filesystem;

class Silence : public Notices {
  void note(std::string_view /*message*/) override {}
  void warn(std::string_view /*message*/) override {}
  void error(std::string_view /*message*/) override {}
  void show(const Diagnostic& /*diagnostic*/) override {}
};

}  // namespace

std::string NamedPaths::obstacle_to_updating(const std::string& golden) {
  std::error_code unreadable;
  if (!fs::exists(golden, unreadable)) return "";
  try {
    Silence silence;
    if (!of_all_suites_) {
      of_all_suites_ =
          Workspace({.arguments = workspace_.world().arguments}, silence, Workspace::Warnings::Hide,
                    with_all_suites(workspace_.request()), real_disk())
              .ownership()
              .named_paths;
    }
  } catch (const UserError&) {
    return "another suite may use its files, and has an error that `tspec check` shows";
  }
  for (const auto& [named, is_golden] : *of_all_suites_) {
    const std::string path = fs::weakly_canonical(named, unreadable);
    if (lies_in(path, golden) && (!is_golden || path != golden))
      return fmt::format("a test also uses {}", fs::proximate(path).native());
  }
  return "";
}

}  // namespace tspec

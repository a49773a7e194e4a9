#include "driver/format.hpp"

#include <fmt/core.h>

#include <set>

#include "base/files.hpp"
#include "driver/project.hpp"
#include "grammar/format.hpp"
#include "grammar/transcript.hpp"
#include "tools/selection/discovery.hpp"

namespace tspec {
namespace {

namespace fs = std::filesystem;

// What `tspec run` would read there: the suites, and the project files inside the folder.
std::set<fs::path> files_under(const fs::path& folder) {
  const std::optional<fs::path> root = find_project(folder);
  const std::vector<fs::path> suites =
      root ? discover(folder, *root, discovery_patterns(*root / kProjectFile, real_disk()))
           : discover(folder, fs::current_path(), {});
  std::set<fs::path> files(suites.begin(), suites.end());
  if (root == folder) files.insert(folder / kProjectFile);
  for (const fs::path& suite : suites) {
    const std::optional<fs::path> own = find_project(suite.parent_path());
    if (own && own != root) files.insert(*own / kProjectFile);
  }
  return files;
}

}  // namespace

std::vector<std::string> files_to_format(std::vector<std::string> paths) {
  const fs::path here = fs::current_path();
  if (paths.empty()) paths.push_back(find_project(here).value_or(here));
  std::vector<std::string> files;
  std::set<fs::path> seen;
  const auto add = [&](const std::string& file) {
    if (seen.insert(real_disk().identity(file)).second) files.push_back(file);
  };
  for (const std::string& path : paths) {
    if (path.empty()) throw UserError("a path is empty; is a variable unset?");
    if (std::error_code unreadable; !fs::is_directory(path, unreadable)) {
      add(path);
      continue;
    }
    for (const fs::path& file : files_under(fs::canonical(path)))
      add(file.lexically_relative(here));
  }
  if (files.empty()) throw NothingSelected("found no suite; `tspec init` writes a first one");
  return files;
}

std::string formatted(const SourceFile& file, Notices& notices) {
  // A page or a cram file has no layout of tspec's.
  if (document_format(file)) return std::string(file.text());
  Diagnostics diagnostics;
  if (auto text = format_safely(file, diagnostics)) return std::move(*text);
  for (const Diagnostic& diagnostic : diagnostics.sorted()) notices.show(diagnostic);
  throw UserError(fmt::format("{} has errors, so it was not formatted", file.name()));
}

void save_formatted(const SourceFile& file, std::string_view text) {
  if (names_descriptor(file.name())) throw UserError("write `-` for stdin");
  rewrite_file(file.name(), text, [&] { return real_disk().read(file.name()) == file.text(); });
}

}  // namespace tspec

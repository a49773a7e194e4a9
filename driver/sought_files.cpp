#include "driver/sought_files.hpp"

#include "base/linux/system.hpp"
#include "base/strings.hpp"
#include "driver/program_files.hpp"

namespace tspec {
namespace {

namespace fs = std::filesystem;

// An empty file says nothing but that it is there, unless it is a log.
bool is_marker(const fs::path& path) {
  std::error_code gone;
  return fs::file_size(path, gone) == 0 &&
         !is_among(path.extension().native(), {".err", ".log", ".out", ".txt"});
}

}  // namespace

bool holds_settings(const fs::path& path) {
  const std::string name = path.filename();
  return is_among(path.extension().native(),
                  {".cfg", ".conf", ".ini", ".mk", ".toml", ".yaml", ".yml"}) ||
         is_among(name, {".tool-versions", "config.json", "settings.json"}) ||
         name.starts_with(".env") || (name.starts_with('.') && name.ends_with("rc"));
}

std::vector<fs::path> sought_among(const UntrackedFiles& files, std::set<fs::path> known_folders,
                                   const Workspace& workspace) {
  std::set<std::string_view> names;
  for (const std::string_view word : words_of(workspace))
    std::ranges::copy(split(word, "/"), std::inserter(names, names.end()));
  const auto is_named = [&](const fs::path& path) {
    return names.contains(path.filename().native());
  };
  known_folders.insert({files.top, files.root});
  std::vector<fs::path> sought;
  for (const fs::path& folder : files.folders) {
    if (known_folders.contains(folder.parent_path()) && is_named(folder) &&
        known_folders.insert(folder).second)
      sought.push_back(folder);
  }
  for (const auto* paths : {&files.data, &files.programs}) {
    std::ranges::copy_if(*paths, std::back_inserter(sought), [&](const fs::path& path) {
      return known_folders.contains(path.parent_path()) &&
             (is_named(path) || holds_settings(path) || is_marker(path));
    });
  }
  // As the output of this very job is, behind `>` or `| tee`.
  if (std::ranges::any_of(sought, is_marker)) {
    const std::set<std::string> open = paths_open_anywhere();
    std::erase_if(sought,
                  [&](const fs::path& path) { return open.contains(path) && is_marker(path); });
  }
  return sought;
}

}  // namespace tspec

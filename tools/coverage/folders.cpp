#include "tools/coverage/folders.hpp"

#include "base/strings.hpp"
#include "runtime/scheduling/interrupts.hpp"

namespace tspec::coverage {

namespace fs = std::filesystem;

bool is_foreign_folder(std::string_view name) {
  return is_among(name, {".git", ".tspec", "node_modules", "site-packages", "dist-packages"});
}

std::vector<fs::path> files_under(const fs::path& folder) {
  std::vector<fs::path> files;
  std::error_code unreadable;
  for (std::vector open = {folder}; !open.empty() && interrupting_signal() == 0;) {
    fs::directory_iterator entry(open.back(), unreadable);
    for (open.pop_back(); entry != fs::directory_iterator(); entry.increment(unreadable)) {
      if (entry->is_regular_file(unreadable)) {
        files.push_back(entry->path());
      } else if (entry->is_directory(unreadable) && !entry->is_symlink(unreadable) &&
                 !is_foreign_folder(entry->path().filename().native())) {
        open.push_back(entry->path());
      }
    }
  }
  std::ranges::sort(files);
  return files;
}

std::vector<fs::path> files_in(const fs::path& folder, std::string_view extension) {
  std::vector<fs::path> files;
  std::error_code unreadable;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, unreadable)) {
    if ((extension.empty() || entry.path().extension() == extension) &&
        entry.is_regular_file(unreadable))
      files.push_back(entry.path());
  }
  std::ranges::sort(files);
  return files;
}

}  // namespace tspec::coverage

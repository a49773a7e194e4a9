#include "driver/reports/report_inputs.hpp"

#include <filesystem>

#include "base/glob.hpp"
#include "driver/user_error.hpp"

namespace tspec {
namespace {

std::vector<std::string> reports_at(const std::string& path,
                                    const std::vector<std::string>& extensions) {
  if (!std::filesystem::exists(path)) return find_glob(".", path);
  if (!std::filesystem::is_directory(path)) return {path};
  for (const std::string& extension : extensions) {
    std::vector<std::string> found = find_glob(path, "**/*" + extension);
    for (std::string& file : found) file = std::filesystem::path(path) / file;
    if (!found.empty()) return found;
  }
  return {};
}

}  // namespace

std::vector<std::string> find_reports(const std::vector<std::string>& paths,
                                      const std::vector<std::string>& extensions) {
  std::vector<std::string> files;
  for (const std::string& path : paths) {
    const std::vector<std::string> found = reports_at(path, extensions);
    if (found.empty()) throw UserError("found no report at " + path);
    files.insert(files.end(), found.begin(), found.end());
  }
  return files;
}

}  // namespace tspec

#include "driver/input.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <filesystem>

#include "base/descriptor.hpp"
#include "base/files.hpp"
#include "driver/options.hpp"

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

std::string read_stream(const std::string& path, std::size_t limit) {
  const std::string name = path == "-" ? "stdin" : path;
  const std::string what = "cannot read " + name;
  const Descriptor file(
      checked(path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC), what));
  std::string text;
  read_all(file.get(), what, [&](std::string_view piece) {
    text += piece;
    if (text.size() > limit) throw UserError(fmt::format("{} is over {} MB", name, limit >> 20));
  });
  return text;
}

}  // namespace tspec

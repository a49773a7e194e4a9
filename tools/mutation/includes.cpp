#include "tools/mutation/includes.hpp"

#include <sys/stat.h>

#include <fstream>

#include "base/strings.hpp"
#include "tools/mutation/mutant.hpp"

namespace tspec::mutation {
namespace {

std::string last_name(std::string_view path) {
  return std::string(path.substr(path.find_last_of("/\"<") + 1));
}

}  // namespace

bool is_c_family(const std::string& path) {
  const auto language = language_of(path, "");
  return language == Language::C || language == Language::Cpp;
}

Includes::Includes(const std::string& top, const Listing& listing) {
  for (const auto& [path, entry] : listing) {
    if (!S_ISREG(entry.mode) || !is_c_family(path)) continue;
    std::ifstream file(top + "/" + path);
    for (std::string line; std::getline(file, line);) {
      if (!contains(line, "#") || !contains(line, "include")) continue;
      const std::size_t open = line.find_first_of("\"<");
      if (open != std::string::npos)
        includers_.emplace(last_name(line.substr(0, line.find_first_of("\">", open + 1))), path);
    }
  }
}

std::set<std::string> Includes::includers_of(const std::string& path) const {
  std::set<std::string> found;
  for (std::vector<std::string> pending = {path}; !pending.empty();) {
    const auto [first, last] = includers_.equal_range(last_name(pending.back()));
    pending.pop_back();
    for (auto includer = first; includer != last; ++includer) {
      if (found.insert(includer->second).second) pending.push_back(includer->second);
    }
  }
  return found;
}

}  // namespace tspec::mutation

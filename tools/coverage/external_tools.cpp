#include "tools/coverage/external_tools.hpp"

#include <unistd.h>

#include <climits>

#include "base/strings.hpp"
#include "base/variables.hpp"
#include "runtime/process/helper.hpp"
#include "runtime/scheduling/interrupts.hpp"
#include "tools/coverage/folders.hpp"

namespace tspec::coverage {

std::vector<std::string> installed_versions(const std::string& name) {
  std::map<long, std::string, std::greater<>> by_version;
  const std::string search_path = own_variable("PATH");
  for (const std::string_view folder : split(search_path, ":")) {
    for (const std::filesystem::path& file : files_in(folder)) {
      const std::string found = file.filename();
      if (!found.starts_with(name) || access(file.c_str(), X_OK) != 0) continue;
      const std::string suffix = found.substr(name.size());
      const long version = suffix.empty() ? LONG_MAX : std::strtol(suffix.c_str() + 1, nullptr, 10);
      if (suffix.empty() || suffix == "-" + std::to_string(version))
        by_version.emplace(version, std::filesystem::absolute(file));
    }
  }
  return mapped(by_version, [](const auto& entry) { return entry.second; });
}

std::string run_tool(std::vector<std::string> arguments, const std::string& folder) {
  if (interrupting_signal() != 0) throw std::runtime_error("interrupted");
  return ask_helper(std::move(arguments), folder, std::chrono::minutes(5));
}

}  // namespace tspec::coverage

#include "runtime/support/state_folder.hpp"

#include <filesystem>

#include "runtime/support/files.hpp"

namespace tspec {

void make_state_folder(const std::string& folder) {
  const std::string ignore = folder + "/.gitignore";
  if (!std::filesystem::exists(ignore)) replace_file(ignore, "*\n");
}

}  // namespace tspec

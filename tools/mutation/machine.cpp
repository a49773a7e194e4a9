#include "tools/mutation/machine.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <filesystem>

#include "base/digest.hpp"
#include "base/files.hpp"
#include "base/strings.hpp"
#include "base/variables.hpp"
#include "tools/mutation/copies/tree.hpp"

namespace tspec::mutation {
namespace {

namespace fs = std::filesystem;

constexpr const char* kAllPrograms = "PATH/*";
// Small files, such as /etc/hosts, are often written anew with the same contents.
constexpr std::int64_t kLargestHashed = 256 << 10;

std::string state_of_file(const fs::path& path, std::int64_t largest_hashed = kLargestHashed) {
  std::error_code missing;
  const std::string target = fs::canonical(path, missing);
  struct stat status{};
  if (missing || stat(target.c_str(), &status) != 0) return "";
  Digest digest;
  digest.add(target).add(std::to_string(status.st_mode));
  if (S_ISREG(status.st_mode)) {
    digest.add(status.st_size <= largest_hashed
                   ? read_or_empty(target, kLargestHashed)
                   : fmt::format("{} {}.{}", status.st_size, status.st_mtim.tv_sec,
                                 status.st_mtim.tv_nsec));
  }
  return digest.hex().substr(0, 16);
}

std::vector<fs::path> program_folders_outside(const std::string& root) {
  std::vector<fs::path> folders;
  const std::string search_path = own_variable("PATH");
  for (const std::string_view folder : split(search_path, ":")) {
    std::error_code missing;
    const fs::path real = fs::canonical(folder, missing);
    if (folder.starts_with('/') && !missing && !is_under(real.native(), root))
      folders.push_back(real);
  }
  return folders;
}

std::string state_of_all_programs(const std::string& root) {
  Digest digest;
  for (const fs::path& folder : program_folders_outside(root)) {
    std::set<std::string> states;
    std::error_code unreadable;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, unreadable))
      states.insert(entry.path().native() + state_of_file(entry.path(), 0));
    for (const std::string& state : states) digest.add(state);
  }
  return digest.hex();
}

}  // namespace

std::set<std::string> machine_parts_in(const OutsideUse& use) {
  // These choose another compiler without a change to any file.
  std::set<std::string> parts = {"$CC", "$CXX", "$RUSTC", "$RUSTUP_TOOLCHAIN", "$GOTOOLCHAIN"};
  parts.insert(use.files.begin(), use.files.end());
  for (const std::string& program : use.programs)
    parts.insert({program, fs::path(program).filename().native()});
  return parts;
}

std::set<std::string> machine_parts_if_unobserved() {
  return machine_parts_in({.files = {kAllPrograms}});
}

std::string state_of_machine_part(const std::string& part, const std::string& root) {
  if (part.starts_with('/')) return state_of_file(part);
  if (part.starts_with('$')) return Digest().add(own_variable(part.c_str() + 1)).hex();
  if (part == kAllPrograms) return state_of_all_programs(root);
  for (const fs::path& folder : program_folders_outside(root)) {
    if (access((folder / part).c_str(), X_OK) == 0) return state_of_file(folder / part);
  }
  return "";
}

}  // namespace tspec::mutation

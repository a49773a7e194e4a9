// Implements `tspec init`.
#pragma once

#include <filesystem>
#include <string>

namespace tspec {

struct FirstSuite {
  std::filesystem::path path;
  std::string subject;  // such as "greet, of Cargo.toml"; empty if no program was found
};

// `path` may be empty, a folder or a name without an extension. Throws UserError.
FirstSuite write_first_suite(std::filesystem::path path);

}  // namespace tspec

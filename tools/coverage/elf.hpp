// Reads what identifies a program that was built for LLVM's source-based coverage.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace tspec::coverage {

struct InstrumentedProgram {
  std::filesystem::path path;
  std::string build_id;        // empty if it was linked without one
  std::string function_names;  // which its raw profiles repeat byte for byte
  std::string mapping_digest;  // equal for copies
};

// Nothing for any other file, or for an object file.
std::optional<InstrumentedProgram> read_instrumented_program(const std::filesystem::path& path);

}  // namespace tspec::coverage

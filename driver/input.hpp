// Reads input from a file, a pipe or stdin.
#pragma once

#include <cstddef>
#include <string>

namespace tspec {

inline constexpr std::size_t kLargestInput = std::size_t{1} << 30;

// Reads to the end; - is stdin. Unlike read_file, it accepts a pipe. Throws std::system_error, or
// UserError beyond `limit` bytes.
std::string read_stream(const std::string& path, std::size_t limit = kLargestInput);

}  // namespace tspec

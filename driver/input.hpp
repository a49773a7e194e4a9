// Input that the user may pipe in.
#pragma once

#include <cstddef>
#include <string>

namespace tspec {

inline constexpr std::size_t kLargestInput = std::size_t{1} << 30;

// All of it; - is stdin. Unlike read_file, it waits for a pipe. Throws std::system_error, or
// Refusal beyond `limit` bytes.
std::string read_stream(const std::string& path, std::size_t limit = kLargestInput);

}  // namespace tspec

// Finds and reads the files that a command is given.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace tspec {

inline constexpr std::size_t kLargestInput = std::size_t{1} << 30;

// Reads to the end; - is stdin. Unlike read_file, it accepts a pipe. Throws std::system_error, or
// UserError beyond `limit` bytes.
std::string read_stream(const std::string& path, std::size_t limit = kLargestInput);

// Each path is a file, a directory or a glob. A directory gives its files with the first of
// `extensions` that occurs in it. Throws UserError if a path matches nothing.
std::vector<std::string> find_reports(const std::vector<std::string>& paths,
                                      const std::vector<std::string>& extensions);

}  // namespace tspec

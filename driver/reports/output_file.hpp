// Writes a report to the file, pipe or device that the user named.
#pragma once

#include <string>
#include <string_view>

namespace tspec {

// Whether writing replaces a file: false for stdout, a pipe, a device or an open descriptor.
bool is_replaceable(const std::string& path);

// Like replace_file, but a pipe whose reader has stalled cannot block Ctrl-C or SIGTERM.
// Throws std::system_error.
void write_output_file(const std::string& path, std::string_view text);

}  // namespace tspec

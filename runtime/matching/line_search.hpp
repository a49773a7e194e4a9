// Finds a run of literal lines in the output, in linear time.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

namespace tspec::matching {

// The lines of `text` with the blank space that does not count removed. At least one.
std::vector<std::string_view> wanted_lines(std::string_view text);

// The offset of the line where the first such run begins.
std::optional<std::size_t> find_lines(std::string_view output,
                                      const std::vector<std::string_view>& wanted);

}  // namespace tspec::matching

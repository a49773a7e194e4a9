// Finds wanted lines in the output, or the nearest to one, in linear time.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

namespace tspec::matching {

// Splits `text` into lines and strips insignificant whitespace. Returns at least one line.
std::vector<std::string_view> wanted_lines(std::string_view text);

// The offset of the line where the first such run begins.
std::optional<std::size_t> find_lines(std::string_view output,
                                      const std::vector<std::string_view>& wanted);

// The offset of the line that most resembles `wanted`. Ties go to the earliest.
std::size_t nearest_line(std::string_view output, std::string_view wanted);

}  // namespace tspec::matching

// Picks the line of the output that most resembles the one a test wanted.
#pragma once

#include <cstddef>
#include <string_view>

namespace tspec::matching {

// Returns that line's offset. Ties go to the earliest.
std::size_t nearest_line(std::string_view output, std::string_view wanted);

}  // namespace tspec::matching

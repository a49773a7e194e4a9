// Picks the line of the output that most resembles the one a test wanted.
#pragma once

#include <cstddef>
#include <string_view>

namespace tspec::matching {

// The offset of that line; the earliest, if several are as near.
std::size_t nearest_line(std::string_view output, std::string_view wanted);

}  // namespace tspec::matching

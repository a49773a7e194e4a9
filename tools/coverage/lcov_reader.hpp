// Reads the line counts of an LCOV tracefile.
#pragma once

#include <string_view>

#include "runtime/results/line_coverage.hpp"

namespace tspec::coverage {

using CountsByPath = std::map<std::string, LineCounts>;

// Adds up the records of each file, and skips all but SF and DA.
CountsByPath read_lcov(std::string_view text);

// The number that the text starts with, or 0.
std::uint64_t leading_number(std::string_view text);

// Adds "LINE,COUNT", as LCOV and gcov write it.
void add_line_count(LineCounts& lines, std::string_view pair);

}  // namespace tspec::coverage

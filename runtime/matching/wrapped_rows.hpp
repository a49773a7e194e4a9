// A search of a screen's rows misses a text that wraps, or that ends in the blanks of a row's end.
#pragma once

#include <string>
#include <vector>

#include "runtime/regex/regex.hpp"
#include "runtime/results/screen.hpp"

namespace tspec::matching {

// The rows, without their last blanks, in which a match starts that goes on past their end.
std::vector<std::string> rows_cutting(const Regex& regex, const std::vector<WrittenRow>& rows);

}  // namespace tspec::matching

// Aligns the columns of a TABLE.
#pragma once

#include <string>
#include <vector>

#include "grammar/syntax.hpp"

namespace tspec {

// One line, without indentation, for each line of the text that is not empty.
std::vector<std::string> format_table(const Text& text);

}  // namespace tspec

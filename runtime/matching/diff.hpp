// A minimal unified diff, whose size and cost are bounded.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace tspec::matching {

struct DiffSide {
  std::string_view text;
  std::size_t first_line = 1;  // the number to give its first line
};

// Every line starts with ' ', '-', '+' or "@@" and ends in a newline. A changed line shows its
// trailing spaces as \x20, and says so if it lacks a newline. Empty if the texts are equal.
std::string unified_diff(DiffSide expected, DiffSide actual);

}  // namespace tspec::matching

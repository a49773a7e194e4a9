// A minimal unified diff, whose size and cost are bounded.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace tspec::matching {

struct DiffSide {
  std::string_view text;
  std::size_t first_line = 1;  // the number to give its first line
};

// Every line starts with ' ', '-', '+' or "@@" and ends in a newline. A changed line shows its
// trailing spaces as \x20, and says so if it lacks a newline. Empty if the texts are equal.
std::string unified_diff(DiffSide expected, DiffSide actual);

// The fewest insertions and deletions that turn one list of lines into another.
struct EditScript {
  std::string signs;  // ' ', '-' or '+' for each line; within a change, the deletions come first
  bool is_whole;      // false if the search was cut short; the last change may then be too large
};

EditScript edit_script(const std::vector<std::string_view>& from,
                       const std::vector<std::string_view>& to);

}  // namespace tspec::matching

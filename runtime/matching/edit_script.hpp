// The fewest insertions and deletions that turn one list of lines into another.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tspec::matching {

struct EditScript {
  std::string signs;  // ' ', '-' or '+' for each line; within a change, the deletions come first
  bool is_whole;      // false if the search was cut short; the last change may then be too large
};

EditScript edit_script(const std::vector<std::string_view>& from,
                       const std::vector<std::string_view>& to);

}  // namespace tspec::matching

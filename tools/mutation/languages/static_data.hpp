// The static variables of a C file. Their first values matter only once code that names them runs.
#pragma once

#include <vector>

#include "tools/mutation/languages/parse_tree.hpp"

namespace tspec::mutation {

// Parts of the tree's text.
struct StaticVariable {
  std::string_view value;
  std::string_view name;
  std::vector<std::string_view> mentions;  // all other tokens with its name
};

// Leaves out those that a macro of the file names, or that the linker may find by an attribute.
std::vector<StaticVariable> static_variables_of(const ParseTree& tree);

}  // namespace tspec::mutation

// Macros keep many C functions from fitting the grammar. These tell how much of one can be trusted.
#pragma once

#include "tools/mutation/languages/parse_tree.hpp"

namespace tspec::mutation {

// Whether its body begins and ends where the parser says.
bool has_known_body(const Node& function);
// Whether the same holds for each statement of this block, and no jump can hide in one of them.
bool has_known_statements(const Node& block);

}  // namespace tspec::mutation

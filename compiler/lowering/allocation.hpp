// Reads the ALLOCATION block, TOGETHER and PARALLELISM into the program.
#pragma once

#include "compiler/expressions/names.hpp"

namespace tspec {

// Call once, before read_spread(). `project` may be null.
void read_allocation(Context& context, const Unit* project);
void read_spread(Context& context, const Unit& suite, const Names& names);

}  // namespace tspec

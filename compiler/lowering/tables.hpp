// Gives the cells of a TABLE their types.
#pragma once

#include <string>
#include <vector>

#include "compiler/context.hpp"

namespace tspec {

struct Column {
  std::string name;
  Span span;
  const Type* type;
};

// Fills the rows of `dimension` from its directive.
std::vector<Column> read_table(Context& context, Dimension& dimension);

}  // namespace tspec

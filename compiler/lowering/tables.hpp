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

// The labels of one dimension's values in test ids. Backslashes are doubled where two labels would
// otherwise collide, as a newline does with a literal \n.
std::vector<std::string> labels_of(std::vector<std::string> texts);

}  // namespace tspec

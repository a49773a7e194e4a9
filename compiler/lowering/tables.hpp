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

// How ids spell the values of one dimension. Where an escape would read like another value, as a
// newline does beside a backslash and an n, backslashes are doubled.
std::vector<std::string> labels_of(std::vector<std::string> texts);

}  // namespace tspec

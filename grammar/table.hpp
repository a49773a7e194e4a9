// Splits the text of a TABLE into rows and cells.
#pragma once

#include <string>
#include <vector>

#include "grammar/syntax.hpp"

namespace tspec {

struct Cell {
  std::string text;  // trimmed, with \| read as |
  Span span;
};

struct Row {
  std::vector<Cell> cells;
  Span span;
};

// The header comes first. Markdown's outer bars and its rule under the header are accepted.
std::vector<Row> parse_table(const Text& text);

}  // namespace tspec

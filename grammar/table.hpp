// Splits the text of a TABLE into rows and cells.
#pragma once

#include <string>
#include <string_view>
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

// Splits a line at its | separators. Cells are trimmed, but otherwise as written.
std::vector<std::string_view> split_cells(std::string_view line);

// The header comes first. Markdown's outer bars and its rule under the header are accepted.
std::vector<Row> parse_table(const Text& text);

}  // namespace tspec

#include "grammar/table.hpp"

#include <algorithm>

#include "base/strings.hpp"

namespace tspec {
namespace {

Row parse_row(const Text& text, std::string_view line) {
  const auto span = [&](std::string_view part) {
    const std::size_t begin = part.data() - text.value().data();
    return text.span(begin, begin + part.size());
  };
  Row row{.span = span(line)};
  for (const std::string_view cell : split_cells(line))
    row.cells.push_back({replace_all(cell, "\\|", "|"), span(cell)});
  return row;
}

// With one column, a row of dashes could as well be data.
bool is_rule(const Row& row) {
  return contains(row.span.text(), "|") && std::ranges::all_of(row.cells, [](const Cell& cell) {
           return contains(cell.text, "---") &&
                  cell.text.find_first_not_of("-:") == std::string::npos;
         });
}

}  // namespace

std::vector<std::string_view> split_cells(std::string_view line) {
  std::vector<std::string_view> cells;
  std::size_t start = 0;
  for (std::size_t at = 0; at <= line.size(); ++at) {
    if (at < line.size() && (line[at] != '|' || (at > 0 && line[at - 1] == '\\'))) continue;
    cells.push_back(trim(line.substr(start, at - start)));
    start = at + 1;
  }
  return cells;
}

std::vector<Row> parse_table(const Text& text) {
  std::vector<Row> rows;
  for (const std::string_view line : split(text.value(), "\n")) {
    if (!trim(line).empty()) rows.push_back(parse_row(text, trim(line)));
  }
  if (rows.empty()) return rows;
  const bool left_bar = rows[0].cells.front().text.empty();
  const bool right_bar = rows[0].cells.back().text.empty();
  for (Row& row : rows) {
    auto& cells = row.cells;
    if (left_bar && cells.size() > 1 && cells.front().text.empty()) cells.erase(cells.begin());
    if (right_bar && cells.size() > 1 && cells.back().text.empty()) cells.pop_back();
  }
  if (rows.size() > 1 && is_rule(rows[1])) rows.erase(rows.begin() + 1);
  return rows;
}

}  // namespace tspec

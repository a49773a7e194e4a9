// Aligns the columns of a TABLE.
#include "grammar/format.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/strings.hpp"
#include "grammar/table.hpp"

namespace tspec {
namespace {

using Cells = std::vector<std::string_view>;

// A cell as wide as this sticks out, and does not push the other rows off the screen.
constexpr std::size_t kTooWide = 120;

// Columns on a screen, up to kTooWide. fmt shows its own measure only by how much it pads.
std::size_t width_of(std::string_view cell) {
  return kTooWide - (fmt::format("{:{}}", cell, kTooWide).size() - cell.size());
}

// A cell of Markdown's rule: as many dashes as fit, between the colons that it has.
std::string stretched(std::string_view rule, std::size_t width) {
  if (rule.empty()) return "";
  const std::string left = rule.starts_with(':') ? ":" : "";
  const std::string right = rule.ends_with(':') ? ":" : "";
  const std::size_t colons = left.size() + right.size();
  return left + std::string(std::max(width, colons + 3) - colons, '-') + right;
}

std::vector<std::size_t> column_widths(const std::vector<Cells>& rows, const Cells* rule) {
  std::vector<std::size_t> widths(rows[0].size());
  for (const Cells& row : rows) {
    for (std::size_t i = 0; i < widths.size(); ++i) {
      const std::size_t width = &row == rule ? stretched(row[i], 0).size() : width_of(row[i]);
      if (width < kTooWide) widths[i] = std::max(widths[i], width);
    }
  }
  return widths;
}

std::string write_row(const Cells& row, const std::vector<std::size_t>& widths, bool is_rule) {
  std::string line;
  for (std::size_t i = 0; i < row.size(); ++i) {
    if (i > 0) line += line.empty() ? "| " : " | ";
    line += is_rule ? fmt::format("{:{}}", stretched(row[i], widths[i]), widths[i])
                    : fmt::format("{:{}}", row[i], widths[i]);
  }
  return std::string(trim_end(line));
}

}  // namespace

std::vector<std::string> format_table(const Text& text) {
  std::vector<std::string> lines;
  std::vector<Cells> rows;
  bool is_regular = true;
  for (const std::string_view line : split(text.value(), "\n")) {
    if (line.empty()) continue;
    lines.emplace_back(line.substr(line.find_first_not_of(" \t")));
    rows.push_back(split_cells(line));
    is_regular &= rows.back().size() == rows[0].size() && !trim(line).empty();
  }
  // In a table with a bar too many or too few, nothing says which cells belong together.
  if (!is_regular) return lines;

  const Cells* rule = parse_table(text).size() < rows.size() ? &rows[1] : nullptr;
  const std::vector<std::size_t> widths = column_widths(rows, rule);
  for (std::size_t i = 0; i < rows.size(); ++i)
    lines[i] = write_row(rows[i], widths, &rows[i] == rule);
  return lines;
}

}  // namespace tspec

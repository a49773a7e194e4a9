#include "compiler/lowering/tables.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <optional>

#include "base/strings.hpp"
#include "base/visible.hpp"
#include "grammar/fragments.hpp"
#include "grammar/table.hpp"
#include "grammar/words.hpp"

namespace tspec {
namespace {

Column read_column(Context& context, const Cell& cell) {
  const std::size_t colon = cell.text.find(':');
  const std::string_view text = cell.text;
  Column column{std::string(trim(text.substr(0, colon))), cell.span, kInvalid};
  if (!is_identifier(column.name)) {
    context.report(
        Code::BadTable, cell.span,
        fmt::format("{} cannot name a column", in_quotes(column.name, 40)),
        "the first row names the columns, with letters, digits and _; put | between them");
    return column;
  }
  const std::string_view wanted =
      colon == std::string::npos ? "string" : trim(text.substr(colon + 1));
  std::vector<std::string_view> known = {"words"};
  if (wanted == "words") column.type = context.program.types.list_of(kString);
  for (const Type* type : {kString, kInt, kFloat, kBool, kDuration, kSize, kDate}) {
    if (type->name == wanted) column.type = type;
    known.push_back(type->name);
  }
  if (column.type == kInvalid) {
    context.report(
        Code::BadTable, cell.span, fmt::format("`{}` is not a column type", wanted),
        did_you_mean(wanted, known, "use string, int, float, bool, duration, size, date or words"));
  }
  return column;
}

std::optional<Slot> read_cell(const std::string& text, const Type* type, Arena& values) {
  switch (type->kind) {
    case Type::Kind::Int: return parse_int(text);
    case Type::Kind::Size: return parse_size(text);
    case Type::Kind::Date: return parse_date(text);
    case Type::Kind::Bool:
      if (text == "true" || text == "false") return text == "true";
      return std::nullopt;
    case Type::Kind::Float:
      if (const auto real = parse_float(text)) return std::bit_cast<Slot>(*real);
      return std::nullopt;
    case Type::Kind::Duration:
      if (const auto time = parse_duration(text)) return time->count();
      return std::nullopt;
    case Type::Kind::List: break;
    default: return values.string(text);
  }
  const auto words = split_words(text);
  if (!words) return std::nullopt;
  return values.list(mapped(*words, [&](const Word& word) { return values.string(word.text); }));
}

void warn_of_placeholders(Context& context, const Cell& cell) {
  if (!contains(cell.text, "{{")) return;
  for (const Fragment& fragment : parse_plain(Text(cell.text, cell.span))) {
    if (fragment.kind != Fragment::Kind::Placeholder) continue;
    context.report(Code::NotExpanded, cell.span, "a cell is data, so this is not a placeholder",
                   "put the placeholder in the command, or write ALLOW not-expanded");
  }
}

Dimension::Row read_row(Context& context, const Row& row, const std::vector<Column>& columns) {
  if (row.span.text().starts_with("# ")) {
    context.report(Code::TakenAsText, row.span, "this is a row of the table, not a comment",
                   "start a comment in column 1, or write ALLOW taken-as-text");
  }
  Dimension::Row result{.span = row.span};
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const Cell& cell = row.cells[i];
    const Column& column = columns[i];
    const auto value = read_cell(cell.text, column.type, context.program.values);
    if (!value) {
      context.report(Code::BadTable, cell.span,
                     column.type->item
                         ? "a quote is not closed"
                         : fmt::format("{} is no {}", in_quotes(cell.text, 40), column.type->name),
                     fmt::format("mend the cell, or change the type of `{}`", column.name));
    }
    warn_of_placeholders(context, cell);
    result.values.push_back(value.value_or(0));
  }
  return result;
}

// The text of a row's id.
std::string written_values(const Row& row, const std::vector<Column>& columns) {
  std::string text;
  for (std::size_t i = 0; i < columns.size(); ++i)
    text += (i == 0 ? "" : ",") + columns[i].name + "=" + row.cells[i].text;
  return text;
}

}  // namespace

std::vector<std::string> labels_of(std::vector<std::string> texts) {
  std::map<std::string, std::string_view> escaped;
  for (const std::string& text : texts) {
    if (std::string label = visible_line(text); label != text)
      escaped.emplace(std::move(label), text);
  }
  const bool is_ambiguous =
      !escaped.empty() && std::ranges::any_of(texts, [&](const std::string& text) {
        const auto found = escaped.find(visible_line(text));
        return found != escaped.end() && found->second != text;
      });
  for (std::string& text : texts)
    text = visible_line(is_ambiguous ? replace_all(text, "\\", "\\\\") : text);
  return texts;
}

std::vector<Column> read_table(Context& context, Dimension& dimension) {
  const Directive& directive = *dimension.directive;
  const std::vector<Row> rows = parse_table(directive.text);
  std::vector<Column> columns;
  if (rows.size() < 2) {
    context.report(Code::BadTable, directive.span, "this table has no rows",
                   "indent a header and at least one row under TABLE");
  }
  if (rows.empty()) return columns;
  for (const Cell& cell : rows[0].cells) columns.push_back(read_column(context, cell));
  std::vector<std::string> texts;
  for (const Row& row : std::span(rows).subspan(1)) {
    if (row.cells.size() == columns.size()) {
      dimension.rows.push_back(read_row(context, row, columns));
      texts.push_back(written_values(row, columns));
    } else {
      context.report(Code::BadTable, row.span,
                     fmt::format("this row has {} cells, but the header has {}", row.cells.size(),
                                 columns.size()),
                     "separate cells with |, and write \\| for a bar inside one");
    }
  }
  auto row = dimension.rows.begin();
  for (std::string& label : labels_of(std::move(texts))) row++->label = std::move(label);
  return columns;
}

}  // namespace tspec

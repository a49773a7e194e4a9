// The terminal's screen, as expressions see it.
#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "runtime/matching/wrapped_rows.hpp"
#include "runtime/values/library.hpp"

namespace tspec::library {
namespace {

// `is_searched` is given a row that cuts a match, and the flags for a regex that compares it.
bool has_cutting_row(Evaluator& evaluator, std::string_view regex, const auto& is_searched) {
  NearMisses& misses = evaluator.near_misses;
  const std::string flags = misses.has_changed_case ? "(?i)" : "";
  const auto [rows, is_new] = misses.rows_cutting.try_emplace(flags + std::string(regex));
  if (is_new)
    rows->second = matching::rows_cutting(Regex(rows->first), evaluator.context->written_rows());
  if (std::ranges::none_of(rows->second, std::bind_front(is_searched, flags))) return false;
  misses.cause = MissCause::RowEnd;
  return true;
}

}  // namespace

Slot screen(Call call) {
  call.evaluator.near_misses.has_read_screen = true;
  return call.strings(call.context().screen_lines());
}

bool is_cut_by_row_end(Evaluator& evaluator, std::string_view text, std::string_view regex) {
  return has_cutting_row(evaluator, regex, [&](const std::string& flags, const std::string& row) {
    return Regex(flags + escape_regex(row)).search(text).has_value();
  });
}

bool goes_on_as(Evaluator& evaluator, std::string_view end_of_row, std::string_view text) {
  if (!evaluator.near_misses.has_read_screen || end_of_row.empty() || !text.starts_with(end_of_row))
    return false;
  return has_cutting_row(
      evaluator, escape_regex(text), [&](const std::string& flags, const std::string& row) {
        return Regex(flags + escape_regex(end_of_row) + "$").search(row).has_value();
      });
}

Slot cursor(Call call) {
  const Cursor at = call.context().cursor();
  return call.arena().list(
      std::array{static_cast<Slot>(at.row), static_cast<Slot>(at.column), Slot{at.is_visible}});
}

Slot cell(Call call) {
  const auto found = call.context().cell(call[0], call[1]);
  if (!found)
    throw EvaluationError(
        fmt::format("the screen has no row {} with a column {}", call[0], call[1]));
  const CellStyle& style = found->style;
  return call.arena().list(std::array{
      call.string(found->text), call.string(style.foreground), call.string(style.background),
      Slot{style.is_bold}, Slot{style.is_italic}, Slot{style.is_underlined}, Slot{style.blinks},
      Slot{style.is_reversed}, Slot{style.is_struck}});
}

}  // namespace tspec::library

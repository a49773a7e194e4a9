// The terminal's screen, as expressions see it.
#include <fmt/core.h>

#include <algorithm>

#include "base/strings.hpp"
#include "runtime/matching/wrapped_rows.hpp"
#include "runtime/values/library.hpp"

namespace tspec::library {

Slot screen(Call call) {
  call.evaluator.near_misses.has_read_screen = true;
  return call.strings(call.context().screen_lines());
}

bool is_cut_by_row_end(Call call, std::string_view text, std::string_view regex) {
  NearMisses& misses = call.evaluator.near_misses;
  const auto [rows, is_new] = misses.rows_cutting.try_emplace(std::string(regex));
  if (is_new) rows->second = matching::rows_cutting(Regex(regex), call.context().written_rows());
  const auto is_searched = [&](const std::string& row) { return contains(text, row); };
  if (std::ranges::none_of(rows->second, is_searched)) return false;
  misses.cause = MissCause::RowEnd;
  return true;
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

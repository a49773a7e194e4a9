// The terminal's screen, as expressions see it.
#include <fmt/core.h>

#include "runtime/values/library.hpp"

namespace tspec::library {

Slot screen(Call call) { return call.strings(call.context().screen_lines()); }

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

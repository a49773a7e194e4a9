#include "runtime/terminal/echoes.hpp"

#include <algorithm>

#include "base/strings.hpp"

namespace tspec::terminal {

void Echoes::add(std::size_t at, std::string_view input, bool is_echoed_by_terminal) {
  const std::string lines = replace_all(input, "\r", "\n");
  for (const std::string_view line : tspec::split(lines, "\n")) {
    if (!line.empty()) typed_.push_back({at, std::string(line), is_echoed_by_terminal});
  }
}

SplitOutput Echoes::split(std::string_view plain_output) const {
  // The terminal's echo may come after some output that was already on its way.
  constexpr std::size_t kMostOvertaking = 4096;
  SplitOutput parts;
  std::size_t used = 0;
  for (const Typed& typed : typed_) {
    const std::size_t from = std::min(std::max(typed.at, used), plain_output.size());
    const std::size_t slack = typed.is_echoed_by_terminal ? kMostOvertaking : 0;
    const std::size_t found = plain_output.substr(from, typed.text.size() + slack).find(typed.text);
    if (found == std::string_view::npos) continue;
    const std::string_view before = plain_output.substr(used, from + found - used);
    parts.rest += before;
    parts.echo.append(std::ranges::count(before, '\n'), '\n') += typed.text;
    used = from + found + typed.text.size();
  }
  parts.rest += plain_output.substr(used);
  parts.echo.append(std::ranges::count(plain_output.substr(used), '\n'), '\n');
  return parts;
}

}  // namespace tspec::terminal

#include "base/frame.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/strings.hpp"
#include "base/visible.hpp"

namespace tspec {
namespace {

constexpr std::size_t kContextBytes = 60;
constexpr std::size_t kMarkedBytes = 120;

std::string shown(std::string_view text) { return visible_line(replace_all(text, "\t", " ")); }

struct Excerpt {
  std::string before;
  std::string marked;
  std::string after;
};

// The offset that lies `count` characters after `from`, or the end.
std::size_t advanced(std::string_view text, std::size_t from, std::size_t count) {
  for (; count > 0 && from < text.size(); --count) {
    do ++from;
    while (from < text.size() && (text[from] & 0xC0) == 0x80);
  }
  return from;
}

Excerpt excerpt(const Location& location) {
  const std::string_view line = location.source;
  const std::size_t begin =
      advanced(line, 0, location.column - std::min(location.column, location.source_column));
  const std::size_t end = advanced(line, begin, location.length);
  const std::string_view marked = first_bytes(line.substr(begin, end - begin), kMarkedBytes);
  return {(begin > kContextBytes ? "..." : "") +
              shown(last_bytes(line.substr(0, begin), kContextBytes)),
          shown(marked),
          shown(clipped(trim_end(line.substr(begin + marked.size())), kContextBytes))};
}

std::string render_note(const Note& note, const std::string& gutter, Palette palette) {
  // Short labels line up with "command:", the commonest one.
  const std::string label = fmt::format("{:<8} ", visible_line(note.label) + ":");
  const std::string indent(gutter.size() + 3 + count_characters(label), ' ');
  return fmt::format("{} {} {}{}\n", gutter, palette.paint(Colour::Blue, "="), label,
                     replace_all(visible(note.text), "\n", "\n" + indent));
}

}  // namespace

std::string Palette::paint(Colour colour, std::string_view text) const {
  static constexpr std::array kCodes = {"1;31", "32", "33", "34", "1", "2"};
  if (!enabled) return std::string(text);
  return fmt::format("\x1b[{}m{}\x1b[0m", kCodes.at(static_cast<std::size_t>(colour)), text);
}

std::string render_frame(const Location& location, std::string_view message,
                         const std::vector<Note>& notes, Palette palette, Colour accent) {
  const std::string number = location ? fmt::format("{:>2}", location.line) : "  ";
  const std::string gutter(number.size(), ' ');
  const std::string label = message.empty() ? "" : " " + visible_line(message);
  std::string out;
  if (location) {
    const auto [before, marked, after] = excerpt(location);
    const std::string bar = palette.paint(Colour::Blue, "|");
    const std::string carets(std::max<std::size_t>(count_characters(marked), 1), '^');
    out = fmt::format("{0}{1} {2}\n{0} {3}\n{4} {3} {5}\n{0} {3} {6}{7}\n", gutter,
                      palette.paint(Colour::Blue, "-->"), visible_line(location.text()), bar,
                      palette.paint(Colour::Blue, number), before + marked + after,
                      std::string(count_characters(before), ' '),
                      palette.paint(accent, carets + label));
  } else if (!message.empty()) {
    out = gutter + palette.paint(accent, label) + "\n";
  }
  for (const Note& note : notes) out += render_note(note, gutter, palette);
  return out;
}

}  // namespace tspec

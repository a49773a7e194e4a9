// A dialogue's screens in the HTML report. They are SVG, because its attributes can have any colour
// under the page's security policy, and can put each text in its exact columns.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "base/strings.hpp"
#include "tools/reports/markup.hpp"

namespace tspec::reports {
namespace {

constexpr std::size_t kCellWidth = 8;
constexpr std::size_t kCellHeight = 16;
constexpr std::size_t kBaseline = 12;

// xterm's palette. A merged report may hold any text here, so only known forms are passed on.
std::string colour_of(const std::string& name, const char* otherwise) {
  constexpr std::array kNamed = {"#000000", "#cd0000", "#00cd00", "#cdcd00", "#0000ee", "#cd00cd",
                                 "#00cdcd", "#e5e5e5", "#7f7f7f", "#ff0000", "#00ff00", "#ffff00",
                                 "#5c5cff", "#ff00ff", "#00ffff", "#ffffff"};
  constexpr int kCube = 16;
  constexpr int kGreys = 232;
  if (const auto* named = std::ranges::find(kColourNames, name); named != kColourNames.end())
    return kNamed.at(named - kColourNames.begin());
  if (name.size() == 7 && name[0] == '#' &&
      name.find_first_not_of("0123456789abcdef", 1) == std::string::npos)
    return name;
  std::uint8_t index = 0;
  std::from_chars(name.data(), name.data() + name.size(), index);
  if (index < kCube) return otherwise;
  const auto level = [&](int weight) {
    const int step = (index - kCube) / weight % 6;
    return index >= kGreys ? 8 + 10 * (index - kGreys) : step == 0 ? 0 : 55 + 40 * step;
  };
  return fmt::format("#{:02x}{:02x}{:02x}", level(36), level(6), level(1));
}

std::string box(std::size_t row, std::size_t column, std::size_t columns, const std::string& look) {
  return fmt::format(R"(<rect x="{}" y="{}" width="{}" height="{}" {}/>)", column * kCellWidth,
                     row * kCellHeight, columns * kCellWidth, kCellHeight, look);
}

std::string render_text(const StyledText& part) {
  const CellStyle& style = part.style;
  std::string ink = colour_of(style.foreground, "#e5e5e5");
  std::string paper = colour_of(style.background, "#000000");
  if (style.is_reversed) ink.swap(paper);
  const char* line = style.is_underlined ? "underline" : "line-through";
  return (paper == "#000000"
              ? ""
              : box(part.row, part.column, part.columns, fmt::format(R"(fill="{}")", paper))) +
         fmt::format(R"(<text x="{}" y="{}" textLength="{}" fill="{}"{}{}{}>{}</text>)",
                     part.column * kCellWidth, part.row * kCellHeight + kBaseline,
                     part.columns * kCellWidth, ink, style.is_bold ? R"( font-weight="bold")" : "",
                     style.is_italic ? R"( font-style="italic")" : "",
                     style.is_underlined || style.is_struck
                         ? fmt::format(R"( text-decoration="{}")", line)
                         : "",
                     as_html(part.text));
}

std::string render_screen(const Screenshot& screen) {
  const Cursor& cursor = screen.cursor;
  return fmt::format(
      R"(<figure><figcaption>{0}</figcaption><svg width="{1}" viewBox="0 0 {1} {2}">{3}{4}</svg></figure>)",
      as_html(screen.caption), screen.columns * kCellWidth, screen.rows * kCellHeight,
      join(screen.texts, "", render_text),
      cursor.is_visible ? box(cursor.row, cursor.column, 1, R"(class="cursor")") : "");
}

}  // namespace

std::string render_screens(const std::vector<Screenshot>& screens) {
  if (screens.empty()) return "";
  return R"(<div class="screens">)" + join(screens, "\n", render_screen) + "</div>";
}

}  // namespace tspec::reports

// What a terminal shows at one moment.
#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tspec {

struct CellStyle {
  // "default", a name such as "red" or "bright-red", a palette number from "16", or "#rrggbb".
  std::string foreground = "default";
  std::string background = "default";
  bool is_bold = false;
  bool is_italic = false;
  bool is_underlined = false;
  bool blinks = false;
  bool is_reversed = false;
  bool is_struck = false;

  bool operator==(const CellStyle&) const = default;
};

// As reports name them.
inline constexpr std::array<std::pair<const char*, bool CellStyle::*>, 6> kCellAttributes = {
    {{"bold", &CellStyle::is_bold},
     {"italic", &CellStyle::is_italic},
     {"underline", &CellStyle::is_underlined},
     {"blink", &CellStyle::blinks},
     {"reverse", &CellStyle::is_reversed},
     {"strike", &CellStyle::is_struck}}};

// Neighbouring cells of one style. Rows and columns count from 0.
struct StyledText {
  std::size_t row = 0;
  std::size_t column = 0;
  std::size_t columns = 1;
  std::string text;
  CellStyle style;
};

// With the blanks that were written at its end.
struct WrittenRow {
  std::string text;
  bool wraps = false;  // the terminal has gone on with its text in the next
};

struct Cursor {
  std::size_t row = 0;
  std::size_t column = 0;
  bool is_visible = true;
};

struct Screenshot {
  std::string caption;  // the step after which it was taken
  std::size_t columns = 0;
  std::size_t rows = 0;
  Cursor cursor;
  std::vector<StyledText> texts;  // in reading order, without the blank ends of rows
};

// The first 16 colours of the palette.
inline constexpr std::array<std::string_view, 16> kColourNames = {
    "black",        "red",           "green",       "yellow",         "blue",
    "magenta",      "cyan",          "white",       "bright-black",   "bright-red",
    "bright-green", "bright-yellow", "bright-blue", "bright-magenta", "bright-cyan",
    "bright-white"};

}  // namespace tspec

// Ways to walk, search and quote output that stay linear however large it is.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "base/frame.hpp"

namespace tspec::matching {

// Removes the first line from `text` and returns it with its newline, if it has one.
inline std::string_view take_line(std::string_view& text) {
  const std::size_t newline = text.find('\n');
  const std::string_view line =
      newline == std::string_view::npos ? text : text.substr(0, newline + 1);
  text.remove_prefix(line.size());
  return line;
}

inline std::string_view without_newline(std::string_view line) {
  return line.ends_with('\n') ? line.substr(0, line.size() - 1) : line;
}

// The blank space that `line` starts with.
std::string_view indentation(std::string_view line);

struct Line {
  std::size_t number = 0;  // from 1
  std::size_t begin = 0;
  std::string_view text;  // without its newline
};

Line line_at(std::string_view text, std::size_t offset);

std::size_t common_prefix_length(std::string_view left, std::string_view right);

// Unlike std::string_view::find, never quadratic.
std::optional<std::size_t> find_text(std::string_view text, std::string_view part);

// Where an excerpt of a long line should begin so that it shows the byte at `focus`.
std::size_t excerpt_start(std::string_view line, std::size_t focus);

// in_quotes, but of the part around `focus` if the line is long.
std::string quote_around(std::string_view line, std::size_t focus);

// The line that holds `offset`, as `line 3: "text"`.
Note line_note(std::string_view text, std::size_t offset);

bool has_colour(std::string_view text);
// Removes terminal control sequences, such as those for colour, and what a backspace overstrikes,
// as in the bold text of a manual page.
std::string without_colour(std::string_view text);

inline constexpr std::string_view kColourHint =
    "it would match without the colour escapes; turn the program's colour off, as with NO_COLOR=1";

}  // namespace tspec::matching

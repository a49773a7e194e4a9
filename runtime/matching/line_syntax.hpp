// How a line of expected output is written: its markers, such as (glob), and its escapes.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "runtime/plan/line_form.hpp"

namespace tspec::matching {

struct MarkedLine {
  LineForm form;
  std::string_view text;  // a part of the line; of a GapWithout, the regex
  bool is_escaped = false;
};

MarkedLine read_markers(std::string_view line, Dialect dialect);

// Decodes the text of an (esc) line. An unknown escape stays as it is.
std::string unescape_line(std::string_view text, Dialect dialect);

// Text in which values that vary, such as the test's folder, are known by name.
struct TextWithNames {
  std::vector<std::string> parts = {""};
  std::vector<std::string> names;  // of the values between the parts
};

// An expected line that matches just this line of output. Only a suite has placeholders; elsewhere
// a name becomes the * of a glob. With `hides_start`, the first character is not written as itself.
std::string spell_line(const TextWithNames& line, bool lacks_newline, Dialect dialect,
                       bool hides_start);

// Output as cram writes it into a .t file, which is what its patterns are matched against.
std::vector<std::string> cram_lines(std::string_view output);

}  // namespace tspec::matching

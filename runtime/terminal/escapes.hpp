// Splits a program's output into text, control characters and escape sequences.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace tspec::terminal {

struct Token {
  enum class Kind {
    Incomplete,  // more bytes must come first
    Text,        // never ends in the middle of a character
    Control,
    Sequence,  // ESC [ ...
    Escape,    // ESC and a letter or two
    String,    // such as a window title
    Invalid,
  };

  Kind kind;
  std::string_view bytes;
};

Token first_token(std::string_view output);

// Output as text to search: without escape sequences, and with \n wherever the cursor leaves a
// line.
class PlainText {
 public:
  // Returns how many bytes it has used. Pass the rest again, with what follows.
  std::size_t add(std::string_view output);

  std::string text;
  // The size of `text` when the program last put the cursor at a given row, if it ever has.
  std::optional<std::size_t> last_jump;

 private:
  void add_sequence(std::string_view sequence);
  void end_line();

  bool has_returned_ = false;
};

}  // namespace tspec::terminal

// Tells the echo of what was typed from what the program has to say.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace tspec::terminal {

struct SplitOutput {
  std::string echo;
  std::string rest;
};

class Echoes {
 public:
  // `at` is the size of the output so far, as plain text. A line editor echoes by itself.
  void add(std::size_t at, std::string_view input, bool is_echoed_by_terminal);
  // Both parts have every line end.
  SplitOutput split(std::string_view plain_output) const;

  // Whether this part of the text is a line editor's display of a pasted line.
  bool is_in_paste(std::string_view text, std::size_t begin, std::size_t end) const;

 private:
  struct Typed {
    std::size_t at;
    std::string text;
    bool is_echoed_by_terminal;
    std::size_t entered_at = 0;  // until then, a line editor may draw it again
  };

  void mark_typed(std::string_view plain_output, std::vector<bool>& is_echo) const;
  // Where a pasted line starts in this line of output.
  std::optional<std::size_t> pasted_part(std::string_view line) const;

  std::vector<Typed> typed_;
  std::size_t entered_ = 0;                    // how many of those
  std::set<std::string, std::less<>> pasted_;  // a line editor draws these even after Enter
};

}  // namespace tspec::terminal

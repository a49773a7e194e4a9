// Tells the echo of what was typed from what the program has to say.
#pragma once

#include <map>
#include <optional>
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
  };

  // A line editor may draw a line again until it is entered, and a pasted one even after that.
  struct Redraws {
    std::size_t from;
    std::size_t until;
  };

  void mark_first_echoes(std::string_view plain_output, std::vector<bool>& is_echo) const;
  // Where the redrawn text starts in a line that ends at the offset `end` of the output.
  std::optional<std::size_t> redrawn_part(std::string_view line, std::size_t end) const;

  std::vector<Typed> typed_;
  std::size_t entered_ = 0;  // how many of those
  std::map<std::string, Redraws, std::less<>> redraws_;
};

}  // namespace tspec::terminal

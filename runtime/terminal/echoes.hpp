// Tells the echo of what was typed from what the program has to say.
#pragma once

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

 private:
  struct Typed {
    std::size_t at;
    std::string text;
    bool is_echoed_by_terminal;
  };

  std::vector<Typed> typed_;
};

}  // namespace tspec::terminal

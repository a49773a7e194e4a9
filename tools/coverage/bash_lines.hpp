// The lines of a bash script on which commands start.
#pragma once

#include <string_view>
#include <vector>

#include "runtime/results/line_coverage.hpp"
#include "runtime/shell/syntax.hpp"

namespace tspec::coverage {

// What the DEBUG trap saw.
struct TracedCommand {
  std::uint32_t line = 0;
  std::string_view function;
  std::string_view text;     // its start, as bash prints it
  bool is_repeated = false;  // the text is that of the command before, and so may not be its own
};

class BashLines {
 public:
  // Throws bash::SyntaxError.
  explicit BashLines(std::string_view script);

  // Inside a trap, or a function that `eval` has made, bash gives the numbers of lines that did not
  // run. So this marks a line only if the command and its function are those that were seen.
  void mark(const TracedCommand& traced);

  // 1 for a line that was marked, or else 0.
  const LineCounts& counts() const { return counts_; }

 private:
  struct Command {
    std::uint32_t first_line;
    std::string start;  // without blanks, and only as far as bash prints it unchanged
    std::string function;
  };

  void add(const bash::List& list, std::string_view function);
  void add(const bash::Command& command, std::string_view function);
  std::uint32_t line_at(std::size_t offset) const;

  std::string_view script_;
  std::vector<std::size_t> line_ends_;
  std::multimap<std::uint32_t, Command> by_line_;  // under each line that it spans
  LineCounts counts_;
};

}  // namespace tspec::coverage

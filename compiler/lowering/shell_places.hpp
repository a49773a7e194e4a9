// Finds the shell quoting context of each placeholder in a command, so values can be escaped.
#pragma once

#include <string_view>
#include <vector>

namespace tspec {

// Marks a value's place in a command, which cannot hold this byte otherwise.
inline constexpr char kHole = '\0';

struct ShellPlace {
  enum class Kind {
    Word,
    SingleQuotes,
    DoubleQuotes,
    Comment,
    IntegersOnly,  // quoting does not work here, or not in every shell
    Nowhere,       // even digits would change the meaning of what precedes
  };

  Kind kind;
  std::string_view where;       // for the last two: "in backticks"
  bool takes_one_word = false;  // in an assignment or redirection, where a second word would run
};

// Whether an unquoted `c` ends a word.
bool is_shell_break(char c);

// One place for each kHole. Where dash and bash might read the command differently, it gives up
// on the rest rather than guess.
std::vector<ShellPlace> find_shell_places(std::string_view command);

}  // namespace tspec

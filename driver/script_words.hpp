// A rough reading of a command in any shell, which is enough to see the paths in it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tspec {

struct ScriptWord {
  // Open and Close are parentheses. An Output is the target of a `>`.
  enum class Kind { Program, Argument, Output, Open, Close };

  Kind kind;
  std::string text;  // without its quotes
  bool is_quoted = false;
};

// Leaves out comments and arithmetic. What follows the line of a `<<` is one quoted word.
std::vector<ScriptWord> words_of_script(std::string_view script);

// The word, and each part of it that may be a path, as in `--from=a,b` or `sh -c 'cat a'`.
std::vector<std::string> possible_paths(const ScriptWord& word);

}  // namespace tspec

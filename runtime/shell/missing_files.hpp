// Tells when a command failed only for want of its script, or of a file that it redirects. Its
// exit code looks like the program's own, but the program never ran.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tspec::bash {

// A part of a failed command, as words.bash has expanded it.
struct Token {
  enum class Kind : char {
    File = '+',
    NoFile = '-',
    Command = '@',   // no file here, but a built-in or on the PATH
    StandIn = '!',   // no file here, but a function or a MOCK
    NoModule = '#',  // after Python's -m
    Unexpanded = '?',
    Operator = '=',
  };

  Kind kind;
  std::string text;
};

// Of a command's words as they are written, the one that names its program, past `timeout 5` and
// the like. May be empty.
std::string_view program_among(std::span<const std::string_view> words);
bool may_start_interpreter(std::span<const std::string_view> words);

// Such as `cd`, which makes ready for the program.
bool is_preparation(std::string_view name);
// Such as `grep`, which says no with 1, and exits with 2 if it could not tell.
bool is_comparison(std::string_view program);
// With -e, it says no with 1.
bool is_jq(std::string_view program);

// What counts as missing, besides a script.
struct Needs {
  bool redirected_files = false;  // for computed code, which has no markers
  bool preparations = false;
  bool compared_files = false;
};

// These give the cause in words. Either may be all that there is: a complaint can be redirected,
// and a word be a substitution. `statuses` are by stage.
std::optional<std::string> missing_file_among(const std::vector<Token>& tokens,
                                              const std::vector<int>& statuses, Needs needs);
std::optional<std::string> missing_script_in(std::string_view output, std::string_view command);
bool has_redirection_error(std::string_view output);

}  // namespace tspec::bash

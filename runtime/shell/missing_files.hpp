// Tells when a command failed only for want of its script, or of a file that it redirects. Its
// exit code looks like the program's own, but the program never ran.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tspec::bash {

// A part of a failed command, as strict.bash has expanded it.
struct Token {
  enum class Kind : char {
    File = '+',
    NoFile = '-',
    Command = '@',  // no file here, but a built-in or on the PATH
    StandIn = '!',  // no file here, but a function or a MOCK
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

// These give the cause in words. A redirection counts only in computed code, which has no markers.
// Either may be all that there is: a complaint can be redirected, and a word be a substitution.
std::optional<std::string> missing_file_among(const std::vector<Token>& tokens, bool is_computed);
std::optional<std::string> missing_script_in(std::string_view output, std::string_view command);
bool has_redirection_error(std::string_view output);

}  // namespace tspec::bash

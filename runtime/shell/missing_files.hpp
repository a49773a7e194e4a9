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
  enum class Kind : char { File = '+', NoFile = '-', Unexpanded = '?', Operator = '=' };

  Kind kind;
  std::string text;
};

// Whether a command of these words, as they are written, may start an interpreter.
bool may_start_interpreter(std::span<const std::string_view> words);

// These give the cause in words. A redirection counts only in computed code, which has no markers.
// Either may be all that there is: a complaint can be redirected, and a word be a substitution.
std::optional<std::string> missing_file_among(const std::vector<Token>& tokens, bool is_computed);
std::optional<std::string> missing_script_in(std::string_view output, std::string_view command);
bool has_redirection_error(std::string_view output);

}  // namespace tspec::bash

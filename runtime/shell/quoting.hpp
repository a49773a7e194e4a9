// Quoting and unquoting for bash.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace tspec::bash {

std::string shell_quoted(std::string_view text);

// As $'...'. Unlike quotes, these escapes do not multiply when they are nested.
std::string escaped(std::string_view text);

// Unescapes the body of a `...` substitution.
std::string without_backtick_escapes(std::string_view body, bool in_quotes);

// The text of a word that holds no expansion.
std::optional<std::string_view> literal_text(std::string_view word);

}  // namespace tspec::bash

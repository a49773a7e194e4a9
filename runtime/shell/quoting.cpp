#include "runtime/shell/quoting.hpp"

#include "base/strings.hpp"

namespace tspec::bash {

std::string shell_quoted(std::string_view text) {
  return "'" + replace_all(text, "'", "'\\''") + "'";
}

std::string without_backtick_escapes(std::string_view body, bool in_quotes) {
  std::string text;
  for (std::size_t i = 0; i < body.size(); ++i) {
    const bool is_escape = body[i] == '\\' && i + 1 < body.size() &&
                           contains(in_quotes ? "$`\\\"" : "$`\\", body.substr(i + 1, 1));
    text += body[is_escape ? ++i : i];
  }
  return text;
}

std::string escaped(std::string_view text) {
  return "$'" + replace_all(replace_all(text, "\\", "\\x5c"), "'", "\\x27") + "'";
}

std::optional<std::string_view> literal_text(std::string_view word) {
  const bool is_quoted =
      word.size() > 1 && word.front() == word.back() && contains("'\"", word.substr(0, 1));
  const std::string_view text = is_quoted ? word.substr(1, word.size() - 2) : word;
  const char* special = !is_quoted ? "'\"$`\\*?[{~" : word[0] == '"' ? "\"$`\\" : "'";
  if (text.find_first_of(special) != std::string_view::npos) return std::nullopt;
  return text;
}

}  // namespace tspec::bash

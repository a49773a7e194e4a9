#include "driver/script_words.hpp"

#include <utility>

#include "base/strings.hpp"

namespace tspec {
namespace {

using WordKind = ScriptWord::Kind;

// Both remove what they return from `text`.
std::string_view take_before(std::string_view& text, std::size_t end) {
  const std::string_view start = text.substr(0, end);
  text.remove_prefix(start.size());
  return start;
}

ScriptWord take_word(std::string_view& text, WordKind kind) {
  ScriptWord word{kind};
  while (!text.empty() && !contains(" \t\r\n;|&<>()`", text.substr(0, 1))) {
    const char c = take_before(text, 1)[0];
    if (c == '\'' || c == '"') {
      word.text += take_before(text, text.find(c));
      take_before(text, 1);
      // `"$dir"/*` is a glob, and `'*'` is not.
      word.is_quoted |= word.text.find_first_of("*?[{") != std::string::npos;
    } else {
      word.text += c == '\\' ? take_before(text, 1) : std::string_view(&c, 1);
    }
  }
  return word;
}

std::vector<std::string> with_braces_expanded(const std::string& text) {
  const std::size_t open = text.find('{');
  const std::size_t close = text.find('}', open);
  if (close == std::string::npos) return {text};
  return mapped(
      split(std::string_view(text).substr(open + 1, close - open - 1), ","),
      [&](auto part) { return text.substr(0, open).append(part) + text.substr(close + 1); });
}

}  // namespace

std::vector<ScriptWord> words_of_script(std::string_view script) {
  std::vector<ScriptWord> words;
  WordKind next = WordKind::Program;
  bool has_here_document = false;
  while (!script.empty() && (!has_here_document || script[0] != '\n')) {
    const char c = script[0];
    if (c == '#') {
      take_before(script, script.find('\n'));
    } else if (script.starts_with("((")) {
      take_before(script, script.find("))"));
      take_before(script, 2);
    } else if (contains("<>", {&c, 1})) {
      const std::string_view sign = take_before(script, script.find_first_not_of(c));
      has_here_document |= sign == "<<";
      next = sign == ">" ? WordKind::Output : WordKind::Argument;
    } else if (contains("\n;|&()`", {&c, 1})) {
      if (c == '(' || c == ')') words.push_back({c == '(' ? WordKind::Open : WordKind::Close});
      take_before(script, 1);
      next = c == ')' ? WordKind::Argument : WordKind::Program;
    } else if (contains(kWhitespace, {&c, 1})) {
      take_before(script, 1);
    } else {
      ScriptWord word = take_word(script, next);
      if (next != WordKind::Program || !is_among(word.text, {"!", "{", "do", "else", "if", "then"}))
        next = WordKind::Argument;
      words.push_back(std::move(word));
    }
  }
  if (!script.empty()) words.push_back({WordKind::Argument, std::string(script), true});
  return words;
}

std::vector<std::string> possible_paths(const ScriptWord& word) {
  std::vector<std::string> paths = with_braces_expanded(word.text);
  for (std::string_view rest = word.text; !rest.empty(); take_before(rest, 1)) {
    const std::string_view part = take_before(rest, rest.find_first_of(" \t\r\n;|&<>()`'\"=,:@"));
    if (!part.empty() && part != word.text) paths.emplace_back(part);
  }
  return paths;
}

}  // namespace tspec

// The checks that search the output with a regex.
#include <fmt/core.h>

#include <algorithm>
#include <chrono>

#include "base/encoding.hpp"
#include "base/strings.hpp"
#include "runtime/matching/checks.hpp"
#include "runtime/matching/text.hpp"

namespace tspec {
namespace {

using matching::find_text;

// The verdict is already known, so a hint is not worth a long wait or an error.
bool would_match(const Regex& regex, std::string_view text) {
  try {
    return regex.search(text, std::chrono::milliseconds(500)).has_value();
  } catch (const RegexGaveUp&) {
    return false;
  }
}

std::string without_returns(std::string text) {
  std::erase(text, '\r');
  return text;
}

std::vector<Note> blame_hidden_characters(std::string_view text, const Regex& regex) {
  const Note returns{"hint",
                     R"(it would match without the carriage returns; allow for them with `\r?`)"};
  const Note colour{"hint", std::string(matching::kColourHint)};
  const bool has_returns = contains(text, "\r");
  if (has_returns && would_match(regex, without_returns(std::string(text)))) return {returns};
  if (!contains(text, "\x1b[")) return {};
  std::string plain = matching::without_colour(text);
  if (would_match(regex, plain)) return {colour};
  if (has_returns && would_match(regex, without_returns(std::move(plain)))) {
    return {colour, returns};
  }
  return {};
}

// Habits from shells and from other languages.
std::vector<Note> blame_stray_text(std::string_view text, std::string_view literal) {
  if (contains(literal, " # ") || contains(literal, "\n# "))
    return {
        {"hint", "the # and what follows are part of the pattern; a comment starts in column 1"}};
  const bool is_enclosed = literal.size() > 2 && contains("\"'/", literal.substr(0, 1)) &&
                           literal.back() == literal.front();
  if (!is_enclosed || !find_text(text, literal.substr(1, literal.size() - 2))) return {};
  return {{"hint", fmt::format("it would match without the {} around it", literal.front())}};
}

}  // namespace

MaybeMismatch expect_match(Output output, const Regex& regex, std::string_view literal) {
  if (regex.search(output.text)) return std::nullopt;
  if (output.text.empty()) {
    return Mismatch{fmt::format("nothing matches this: {} is empty", output.name)};
  }
  Mismatch mismatch{fmt::format("nothing in {} matches this", output.name)};
  if (const auto at = literal.empty() ? std::nullopt : find_text(output.text, literal)) {
    mismatch.notes = {matching::line_note(output.text, *at),
                      {"hint",
                       "it would match as plain text, but it is a regex; use EXPECT_LINE for a "
                       "whole line, or put a backslash before each special character"}};
  } else {
    mismatch.notes = blame_hidden_characters(output.text, regex);
    if (mismatch.notes.empty()) mismatch.notes = blame_stray_text(output.text, literal);
  }
  return mismatch;
}

MaybeMismatch expect_no_match(Output output, const Regex& regex) {
  const auto match = regex.search(output.text);
  if (!match) return std::nullopt;
  Mismatch mismatch{fmt::format("{} matches this", output.name),
                    {matching::line_note(output.text, match->begin)}};
  if (match->begin == match->end) {
    mismatch.notes.push_back({"hint", "the match is empty: the pattern needs no characters"});
  }
  return mismatch;
}

MaybeMismatch expect_no_match_or_text(Output output, const Regex& regex, std::string_view literal) {
  if (MaybeMismatch verdict = expect_no_match(output, regex)) return verdict;
  auto at = literal.empty() ? std::nullopt : find_text(output.text, literal);
  // Whoever writes an anchor may still have pasted the rest.
  const bool starts_line = literal.starts_with('^');
  const bool ends_line = literal.ends_with('$');
  if (!at && (starts_line || ends_line) && literal.size() > 2) {
    const std::string_view inner =
        literal.substr(starts_line, literal.size() - starts_line - ends_line);
    at = find_text(fmt::format("\n{}\n", output.text),
                   fmt::format("{}{}{}", starts_line ? "\n" : "", inner, ends_line ? "\n" : ""));
    if (at && !starts_line) --*at;
  }
  if (!at) return std::nullopt;
  return Mismatch{fmt::format("{} contains this as plain text", output.name),
                  {matching::line_note(output.text, *at),
                   {"hint", "EXPECT_REGEX_NONE reads it only as a regex"}}};
}

MaybeMismatch expect_absent(Output output, std::string_view forbidden,
                            const std::function<MaybeMismatch(Output)>& check) {
  if (MaybeMismatch verdict = check(output)) return verdict;
  const auto names = [&](std::initializer_list<std::string_view> spellings) {
    return std::ranges::any_of(spellings, [&](auto each) { return contains(forbidden, each); });
  };
  const bool drops_mark = starts_with_byte_order_mark(output.text) && !names({"feff", "FEFF"});
  const std::string unmarked = drops_mark ? without_byte_order_marks(output.text) : "";
  if (drops_mark) output.text = unmarked;
  const bool drops_colour =
      matching::has_colour(output.text) &&
      !names({"\x1b", R"(\x1b)", R"(\x1B)", R"(\033)", R"(\u001b)", R"(\x08)"});
  const bool drops_returns =
      contains(output.text, "\r") && !names({"\r", R"(\r)", R"(\x0d)", R"(\x0D)", R"(\015)"});
  if (!drops_mark && !drops_colour && !drops_returns) return std::nullopt;
  std::string shown =
      drops_colour ? matching::without_colour(output.text) : std::string(output.text);
  // A progress line ends in a lone one.
  if (drops_returns)
    shown = replace_all(replace_all(replace_all(shown, "\r\n", "\n"), "\n\r", "\n"), "\r", "\n");
  MaybeMismatch verdict = check({output.name, shown});
  if (verdict) {
    verdict->notes.push_back({"note", drops_mark
                                          ? "the output was read without its byte order mark"
                                          : "colour codes and carriage returns were left out"});
  }
  return verdict;
}

}  // namespace tspec

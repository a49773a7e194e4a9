// Rejects negative checks that would pass whatever the command prints. In a positive check the same
// mistakes make the test fail, so they get noticed.
#include "compiler/lowering/check_arguments.hpp"

#include <fmt/core.h>
#include <utf8.h>

#include <algorithm>
#include <array>

#include "base/strings.hpp"
#include "compiler/lowering/shell_places.hpp"
#include "grammar/fragments.hpp"

namespace tspec {
namespace {

struct Mistake {
  std::string message;
  std::string fix;
};

using MaybeMistake = std::optional<Mistake>;

bool is_invisible(char32_t c) {
  return c == 0xA0 || c == 0xAD || (c >= 0x2000 && c <= 0x200F) || (c >= 0x2028 && c <= 0x202F) ||
         (c >= 0x205F && c <= 0x2069) || c == 0x3000 || c == 0xFEFF;
}

// macOS spells file names so, but programs print a letter and its accent as one character.
bool is_separate_accent(char32_t c) { return c >= 0x300 && c <= 0x36F; }

bool is_typographic_quote(char32_t c) {
  return c == 0xAB || c == 0xBB || (c >= 0x2018 && c <= 0x201F);
}

std::optional<std::uint32_t> find_character(std::string_view text, bool (*is_wanted)(char32_t)) {
  const auto* const end = utf8::find_invalid(text.begin(), text.end());
  for (const auto* at = text.begin(); at != end;) {
    if (const std::uint32_t c = utf8::unchecked::next(at); is_wanted(c)) return c;
  }
  return std::nullopt;
}

MaybeMistake find_invisible(std::string_view text, std::string_view keyword) {
  const auto c = find_character(
      text, [](char32_t each) { return is_invisible(each) || is_separate_accent(each); });
  if (!c) return std::nullopt;
  return Mistake{
      fmt::format("this holds U+{:04X}, which is {}", *c,
                  is_invisible(*c) ? "invisible or looks like a space"
                                   : "an accent that is stored apart from its letter"),
      fmt::format(R"(retype the text; if it is meant, write it as \u{:04x} in {}= "...")", *c,
                  keyword)};
}

// As in "error", 'a'|'b', r"error", `error` and /error/i, but not in "key": "value" or /usr/bin/.
bool is_enclosed(std::string_view text) {
  if (text.starts_with("(?i)")) text.remove_prefix(4);
  if (text.starts_with("r\"") || text.starts_with("r'")) text.remove_prefix(1);
  if (text.starts_with('/') && text.ends_with("/i")) text.remove_suffix(1);
  if (text.size() < 3 || text.front() != text.back()) return false;
  if (text.front() == '/') return text.find('/', 1) == text.size() - 1;
  return contains("\"'`", text.substr(0, 1)) && !contains(text, std::string{text.front(), ':'});
}

// `escaped` is the same check in the = form, in which none of this is an accident.
MaybeMistake find_stray_text(std::string_view text, const std::string& escaped) {
  const auto mistake = [&](const char* message, const char* fix) {
    return Mistake{message, fmt::format("{}; if it is meant as it stands, write {}", fix, escaped)};
  };
  if (contains(text, " # ") || contains(text, "\t# ") || contains(text, "\n# ")) {
    return mistake("the # and what follows are part of what must be absent, not a comment",
                   "start a comment in column 1");
  }
  if (contains(text, "\n")) {
    return mistake("these lines are one text, which is absent unless all of them follow each other",
                   "forbid each with a directive of its own");
  }
  if (find_character(text, is_typographic_quote)) {
    return mistake("the curly quotes are part of what must be absent",
                   "remove them, or type straight ones");
  }
  if (!is_enclosed(text)) return std::nullopt;
  return mistake(text.starts_with('/') ? "the slashes are part of what must be absent"
                                       : "the quotes are part of what must be absent",
                 "remove them");
}

// `rest` follows a backslash, and `before` precedes it.
MaybeMistake read_as_grep(std::string_view before, std::string_view rest) {
  const auto mistake = [&](std::string_view meaning, std::string_view spelling) {
    return Mistake{
        fmt::format(R"(`\{0}` is a plain {0} here, and not {1} as in grep)", rest[0], meaning),
        fmt::format("write {} for that, or [{}] for the character", spelling, rest[0])};
  };
  if (rest.starts_with('|')) return mistake("\"or\"", "|");
  if (rest.starts_with('<') || rest.starts_with('>')) return mistake("a word's edge", R"(\b)");
  const std::size_t count_end = rest.find_first_not_of("0123456789,", 1);
  if (rest.starts_with('{') && count_end > 1 && count_end < rest.size() &&
      rest.substr(count_end).starts_with(R"(\})")) {
    return mistake("a count", fmt::format("{}}}", rest.substr(0, count_end)));
  }
  constexpr std::array kRepeatable = {"]", ".", R"(\w)", R"(\s)", R"(\S)", R"(\d)"};
  // As in errors\?, colou\?r, -\?1 and a \+b; but not in sure\? or page\?id=1.
  const std::string_view next = rest.substr(std::min<std::size_t>(rest.size(), 1), 1);
  const bool is_optional = rest.starts_with('?') &&
                           ((before.ends_with('s') && contains(" :", next)) ||
                            before.ends_with('-') || (is_identifier(next) && !contains(rest, "=")));
  const bool is_blanks = before.ends_with(' ') && rest.starts_with('+') && is_identifier(next);
  const bool may_repeat =
      is_optional || is_blanks || std::ranges::any_of(kRepeatable, [&](auto end) {
        return before.ends_with(end) && !before.ends_with(std::string("\\") + end);
      });
  if (rest.starts_with(")*") || rest.starts_with(R"()\+)") || rest.starts_with(R"()\?)"))
    return mistake("the end of a group", "( and )");
  if (may_repeat && (rest.starts_with('+') || rest.starts_with('?')))
    return mistake("repetition", rest.substr(0, 1));
  return std::nullopt;
}

// `rest` follows a dollar sign.
MaybeMistake read_as_shell(std::string_view rest) {
  if (rest.starts_with('{') || rest.starts_with('(')) rest.remove_prefix(1);
  if (!is_identifier(rest.substr(0, 1))) return std::nullopt;
  return Mistake{"no shell expands this $: in a regex it is the end of a line",
                 R"(insert a value as {{name}}, or write \$ for the character)"};
}

MaybeMistake find_foreign_syntax(std::string_view pattern) {
  std::size_t first_member = std::string_view::npos;  // of the [...] that is open
  for (std::size_t i = 0; i < pattern.size(); ++i) {
    const bool is_in_set = first_member != std::string_view::npos;
    const std::string_view rest = pattern.substr(i + 1);
    MaybeMistake mistake;
    if (pattern[i] == '\\') {
      if (!is_in_set) mistake = read_as_grep(pattern.substr(0, i), rest);
      ++i;
    } else if (is_in_set) {
      if (pattern[i] == ']' && i > first_member) first_member = std::string_view::npos;
    } else if (pattern[i] == '[') {
      first_member = i + (rest.starts_with('^') ? 2 : 1);
    } else if (pattern[i] == '$') {
      mistake = read_as_shell(rest);
    }
    if (mistake) return mistake;
  }
  return std::nullopt;
}

MaybeMistake find_bad_placeholder(const Template& text, const Directive& check) {
  for (const Piece& piece : text.pieces) {
    if (!piece.value || !piece.value->type->item) continue;
    return Mistake{"this list is joined into one text, which is absent unless all of it appears",
                   "write `ASSERT not any(word in output for word in list)`"};
  }
  Diagnostics reported_already;
  const Fragments fragments =
      check.escaped ? parse_quoted(check.text, reported_already) : parse_plain(check.text);
  if (std::ranges::count(fragments, Fragment::Kind::Lookalike, &Fragment::kind) == 0)
    return std::nullopt;
  return Mistake{"only a name can stand in {{ }}, so the braces are part of what must be absent",
                 R"(name the value with LET and write {{name}}, or write \{{ for the braces)"};
}

void check_patterns(const Expr& expression, bool is_negated, Context& context) {
  using enum Expr::Kind;
  if (expression.is(Unary) && expression.text == "not") is_negated = !is_negated;
  for (const Expr& child : expression.children) check_patterns(child, is_negated, context);
  const bool is_call = expression.is(Call) && expression.children.size() > 2 &&
                       is_among(expression.children[0].text, {"search", "findall", "sub"});
  if (!is_call && (!expression.is(Named) || !expression.text.ends_with("matches"))) return;
  const Expr& literal = expression.children.at(is_call ? 2 : 0);
  if (!literal.is(String) && !literal.is(RawString)) return;
  const std::string pattern =
      literal.is(String) ? replace_all(literal.text, R"(\\)", R"(\)") : literal.text;
  refuse_label_as_set(pattern, literal.span, context);
  if (is_call || is_negated == expression.text.starts_with("not")) return;
  if (const auto mistake = find_foreign_syntax(pattern))
    context.report(Code::BadRegex, literal.span, mistake->message, mistake->fix);
}

}  // namespace

void check_forbidden_text(const Template& lowered, bool is_regex, const Directive& check,
                          TestScope& scope) {
  std::string text;
  std::string escaped;
  for (const Piece& piece : lowered.pieces) {
    text += piece.text;
    escaped += write_escapes(piece.text);
    if (!piece.value) continue;
    text += kHole;
    escaped += piece.value->span.text();
  }
  // That of a `... (none:)` can go into one of these.
  const std::string_view keyword = is_negative(check) ? check.spec->name : "EXPECT_NONE";
  Code code = Code::BadArgument;
  MaybeMistake mistake = find_invisible(check.escaped ? check.text.value() : text, keyword);
  if (!mistake && !check.escaped)
    mistake = find_stray_text(text, fmt::format("{}= \"{}\"", keyword, escaped));
  if (!mistake) mistake = find_bad_placeholder(lowered, check);
  if (!mistake && is_regex) {
    code = Code::BadRegex;
    mistake = find_foreign_syntax(text);
    // EXPECT_NONE also forbids its own text, which is enough unless the rest is a pattern.
    if (!check.is(Keyword::EXPECT_NONE) || text.find_first_of("\\*+^$") != std::string::npos)
      refuse_label_as_set(text, check.text.span(), scope.scope.context);
  }
  if (mistake) scope.scope.context.report(code, check.text.span(), mistake->message, mistake->fix);
}

void check_forbidden_patterns(const Expr& claim, Context& context) {
  check_patterns(claim, false, context);
}

}  // namespace tspec

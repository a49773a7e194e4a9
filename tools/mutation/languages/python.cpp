// Splits Python into tokens. An f-string is one token, with all the code in it.
#include "tools/mutation/languages/cursor.hpp"

namespace tspec::mutation {
namespace {

using enum Token::Kind;

constexpr std::string_view kKeywords =
    "and as assert async await break class continue def del elif else except finally for from "
    "global if import in is lambda nonlocal not or pass raise return try while with yield";
constexpr std::string_view kSigns =
    "** **= // //= << <<= >> >>= <= >= == != -> := += -= *= /= %= &= |= ^= @= ...";

bool is_string_prefix(std::string_view word) {
  return word.size() <= 2 && word.find_first_not_of("rRbBuUfFtT") == std::string_view::npos;
}

void skip_string(Cursor& cursor, std::string_view prefix);

// Since Python 3.12 it may hold the quotes of the string around it.
void skip_field(Cursor& cursor, std::string_view quote) {
  const Cursor::RecursionGuard guard(cursor);
  const std::size_t start = cursor.at++;
  int depth = 0;
  bool is_in_format = false;
  while (depth > 0 || !cursor.take("}")) {
    if (cursor.is_at_end() || (is_in_format && cursor.sees(quote))) Cursor::never_closed(start);
    if (is_in_format && cursor.sees("{")) {
      skip_field(cursor, quote);
      continue;
    }
    const std::string_view word = cursor.take_word();
    if (!is_in_format && cursor.sees_any("'\"")) {
      skip_string(cursor, is_string_prefix(word) ? word : "");
    } else if (word.empty()) {
      if (!is_in_format) depth += cursor.sees_any("([{") ? 1 : cursor.sees_any(")]}") ? -1 : 0;
      is_in_format |= depth == 0 && cursor.sees(":");
      ++cursor.at;
    }
  }
}

void skip_string(Cursor& cursor, std::string_view prefix) {
  const std::size_t start = cursor.at;
  const std::string quote(cursor.sees("'''") || cursor.sees(R"(""")") ? 3 : 1, cursor.peek());
  cursor.take(quote);
  if (prefix.find_first_of("fFtT") == std::string_view::npos) return cursor.skip_past(quote, true);
  while (!cursor.take(quote)) {
    if (cursor.is_at_end()) Cursor::never_closed(start);
    if (cursor.take("{{")) continue;
    if (cursor.sees("{")) {
      skip_field(cursor, quote);
    } else {
      cursor.at += cursor.sees("\\") && !cursor.sees("\\{") ? 2 : 1;
    }
  }
}

// `match` and `case` may be names, but no statement starts with a sum or a product.
void end_line(Tokens& tokens, int first) {
  if (tokens[first].is("match case") && tokens[first + 1].is("+ - *"))
    tokens.edit(first).ends_value = false;
  tokens.add(Break, {});
}

}  // namespace

Tokens lex_python(std::string_view text, Findings& found) {
  Cursor cursor(text);
  Tokens tokens;
  int line_start = 0;
  while (!cursor.is_at_end()) {
    const std::size_t start = cursor.at;
    if (cursor.take_continuation()) continue;
    if (cursor.sees("\n") && !tokens.is_in_brackets()) {
      end_line(tokens, line_start);
      line_start = tokens.size();
    }
    if (cursor.sees_any(" \t\r\f\n")) {
      ++cursor.at;
    } else if (cursor.sees("#")) {
      found.comments.push_back(cursor.take_line());
    } else if (const auto number = cursor.take_number(); !number.empty()) {
      tokens.add(Number, number);
    } else if (const auto word = cursor.take_word();
               cursor.sees_any("'\"") && is_string_prefix(word)) {
      skip_string(cursor, word);
      tokens.add(Operand, cursor.since(start));
    } else if (!word.empty()) {
      tokens.add_word(word, kKeywords);
    } else {
      tokens.add(Sign, cursor.take_sign(kSigns));
      tokens.edit(tokens.size() - 1).ends_value |= cursor.since(start) == "}";
    }
  }
  return tokens;
}

}  // namespace tspec::mutation

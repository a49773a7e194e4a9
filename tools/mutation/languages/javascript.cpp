// Splits JavaScript into tokens. The code in a template literal is tokens too.
#include "tools/mutation/languages/cursor.hpp"

namespace tspec::mutation {
namespace {

using enum Token::Kind;

constexpr std::string_view kKeywords =
    "async await case const default delete do else export extends for function if import in "
    "instanceof let new of return static throw typeof var void while with yield";
constexpr std::string_view kSigns =
    "=== !== == != <= >= => && || ?? &&= ||= ?\?= ++ -- ** **= << <<= >> >>= >>> >>>= += -= *= /= "
    "%= &= |= ^= ... ?.";

class Lexer {
 public:
  Lexer(std::string_view text, Findings& found) : cursor_(text), found_(found) {}

  Tokens run() {
    if (cursor_.sees("#!")) cursor_.take_line();
    while (!cursor_.is_at_end()) read_token();
    return std::move(tokens_);
  }

 private:
  void read_token() {
    const std::size_t start = cursor_.at;
    const bool follows_value = tokens_[tokens_.size() - 1].ends_value;
    if (cursor_.take_comment(found_)) return;
    if (cursor_.sees_any(" \t\r\f\v\n")) {
      ++cursor_.at;
    } else if (cursor_.sees_any("'\"")) {
      cursor_.skip_past(cursor_.take_sign(""), true);
      tokens_.add(Operand, cursor_.since(start));
    } else if (cursor_.sees("`")) {
      read_template();
    } else if (!follows_value && take_regex()) {
      tokens_.add(Operand, cursor_.since(start));
    } else if (!follows_value && cursor_.sees("<") && !tokens_[tokens_.size() - 1].is("} of")) {
      throw Unreadable(start, "this looks like JSX, which tspec cannot mutate");
    } else if (const auto number = cursor_.take_number(); !number.empty()) {
      tokens_.add(Number, number);
    } else if (cursor_.take("#"); !cursor_.take_word().empty() || cursor_.at > start) {
      tokens_.add_word(cursor_.since(start), kKeywords);
    } else {
      tokens_.add(Sign, cursor_.take_sign(kSigns));
    }
  }

  bool take_regex() {
    const std::size_t start = cursor_.at;
    if (!cursor_.take("/")) return false;
    for (bool is_in_class = false; !cursor_.is_at_end() && !cursor_.sees("\n");) {
      if (!is_in_class && cursor_.take("/")) {
        cursor_.take_word();
        return true;
      }
      if (cursor_.sees_any("[]")) is_in_class = cursor_.sees("[");
      cursor_.at += cursor_.sees("\\") ? 2 : 1;
    }
    cursor_.at = start;
    return false;
  }

  void read_template() {
    const Cursor::RecursionGuard guard(cursor_);
    const std::size_t start = cursor_.at++;
    while (!cursor_.take("`")) {
      if (cursor_.is_at_end()) Cursor::never_closed(start);
      if (!cursor_.sees("${")) {
        cursor_.at += cursor_.sees("\\") ? 2 : 1;
        continue;
      }
      ++cursor_.at;
      const int brace = tokens_.size();
      do read_token();
      while (tokens_[brace].partner < 0 && !cursor_.is_at_end());
    }
    tokens_.add(Operand, cursor_.since(cursor_.at - 1));
  }

  Cursor cursor_;
  Findings& found_;
  Tokens tokens_;
};

}  // namespace

Tokens lex_javascript(std::string_view text, Findings& found) { return Lexer(text, found).run(); }

}  // namespace tspec::mutation

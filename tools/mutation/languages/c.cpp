// Splits C and C++ into tokens. Of the preprocessor's lines, only the bodies of macros are code.
#include "base/strings.hpp"
#include "tools/mutation/languages/cursor.hpp"

namespace tspec::mutation {
namespace {

using enum Token::Kind;

constexpr std::string_view kKeywords = "case do else for goto if return sizeof switch while";
constexpr std::string_view kCppKeywords =
    "case do else for goto if return sizeof switch while and or not co_await co_return co_yield "
    "delete new operator template throw";
constexpr std::string_view kSigns =
    "<=> == != <= >= && || ++ -- -> ->* .* << <<= >> >>= += -= *= /= %= &= |= ^= :: ... ##";

class Lexer {
 public:
  Lexer(std::string_view text, Language language, Findings& found)
      : cursor_(text),
        keywords_(language == Language::C ? kKeywords : kCppKeywords),
        found_(found) {}

  Tokens run() {
    while (!cursor_.is_at_end()) {
      skip_blanks();
      cursor_.take("#") ? read_directive() : read_line(dead_depth_ == 0);
    }
    return std::move(tokens_);
  }

 private:
  void skip_blanks() {
    for (;;) {
      if (cursor_.sees_any(" \t\r\f\v")) {
        ++cursor_.at;
      } else if (cursor_.take_comment(found_)) {
        std::string_view line = found_.comments.back();
        while (trim_end(line).ends_with('\\') && cursor_.take("\n")) line = cursor_.take_line();
      } else if (!cursor_.take_continuation()) {
        return;
      }
    }
  }

  void read_directive() {
    skip_blanks();
    const std::string_view name = cursor_.take_word();
    skip_blanks();
    if (name.starts_with("include") && cursor_.sees("<")) cursor_.skip_past(">", false);
    const std::string_view word = cursor_.take_word();
    if (name == "define" && cursor_.sees("(")) cursor_.skip_past(")", false);
    skip_blanks();
    const bool is_never = word == "0" && cursor_.sees("\n");
    if (name.starts_with("if") && (dead_depth_ > 0 || is_never)) ++dead_depth_;
    if ((name == "endif" && dead_depth_ > 0) || (name.starts_with("el") && dead_depth_ == 1))
      --dead_depth_;
    tokens_.add(Break, {});
    read_line(name == "define" && dead_depth_ == 0);
    tokens_.add(Break, {});
  }

  void read_line(bool is_code) {
    for (skip_blanks(); !cursor_.is_at_end() && !cursor_.take("\n"); skip_blanks()) {
      const std::size_t start = cursor_.at;
      const Token::Kind kind = take_token();
      if (is_code && kind == Name) tokens_.add_word(cursor_.since(start), keywords_);
      if (is_code && kind != Name) tokens_.add(kind, cursor_.since(start));
    }
  }

  Token::Kind take_token() {
    if (!cursor_.take_number().empty()) return Number;
    const std::string_view word = cursor_.take_word();
    if (is_one_of(word, "R LR uR UR u8R") && cursor_.take("\"")) {
      const std::size_t start = cursor_.at;
      cursor_.skip_past("(", false);
      const std::string_view opening = cursor_.since(start);
      cursor_.skip_past(")" + std::string(opening.substr(0, opening.size() - 1)) + "\"", false);
      return Operand;
    }
    if (!word.empty()) return Name;
    const std::string_view sign = cursor_.take_sign(kSigns);
    if (sign != "'" && sign != "\"") return Sign;
    // An apostrophe in an #error, or in what #if leaves out, reaches to the end of its line.
    while (!cursor_.is_at_end() && !cursor_.sees("\n") && !cursor_.take(sign)) {
      if (!cursor_.take_continuation()) cursor_.at += cursor_.sees("\\") ? 2 : 1;
    }
    return Operand;
  }

  Cursor cursor_;
  std::string_view keywords_;
  Findings& found_;
  Tokens tokens_;
  int dead_depth_ = 0;  // of conditions, from an `#if 0` inwards
};

}  // namespace

Tokens lex_c(std::string_view text, Language language, Findings& found) {
  Tokens tokens = Lexer(text, language, found).run();
  mark_types(tokens, language);
  return tokens;
}

}  // namespace tspec::mutation

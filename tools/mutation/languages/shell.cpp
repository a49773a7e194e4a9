// Reads POSIX and bash scripts far enough to know commands, tests and arithmetic from text.
// Here-documents, backquotes and ${ } are text, but for a $( ) in the last.
#include <utility>

#include "base/strings.hpp"
#include "tools/mutation/languages/cursor.hpp"
#include "tools/mutation/languages/shell_commands.hpp"

namespace tspec::mutation {
namespace {

constexpr std::string_view kWordEnds = " \t\r\n;&|()<>";
constexpr std::string_view kOperators = "&& || |& ;; ;& ;;& << <<- <<< <& >& >> <> >| &> &>>";
constexpr std::string_view kArithmeticSigns =
    "== != <= >= && || ++ -- ** << <<= >> >>= += -= *= /= %= &= |= ^=";

class Reader {
 public:
  explicit Reader(std::string_view text) : cursor_(text) {}

  Findings run() {
    while (!cursor_.is_at_end()) read_commands();
    return std::move(found_);
  }

 private:
  using Words = std::vector<std::string_view>;
  enum class End { OfFile, Bracket, CaseItem, Case };
  struct Document {
    std::string delimiter;
    bool strips_tabs;
  };

  void skip_blanks() {
    while (cursor_.take_continuation() || cursor_.take(" ") || cursor_.take("\t") ||
           cursor_.take("\r")) {
    }
    if (cursor_.sees("#")) found_.comments.push_back(cursor_.take_line());
  }

  void skip_lines() {
    for (skip_blanks(); cursor_.take("\n"); skip_blanks()) skip_documents();
  }

  void skip_documents() {
    for (const Document& document : std::exchange(documents_, {})) {
      while (!cursor_.is_at_end()) {
        std::string_view line = cursor_.take_line();
        cursor_.take("\n");
        while (document.strips_tabs && line.starts_with('\t')) line.remove_prefix(1);
        if (line.ends_with('\r')) line.remove_suffix(1);
        if (line == document.delimiter) break;
      }
    }
  }

  bool sees_word() const {
    return !cursor_.is_at_end() &&
           (!cursor_.sees_any(kWordEnds) || cursor_.sees("<(") || cursor_.sees(">("));
  }

  End read_commands() {
    const Cursor::RecursionGuard guard(cursor_);
    Words words;
    for (skip_blanks(); !cursor_.is_at_end(); skip_blanks()) {
      if (sees_word()) {
        const std::string_view word = read_word();
        if (words.empty() && word == "esac") return End::Case;
        add_word(word, words);
        continue;
      }
      if (cursor_.sees("((") && take_arithmetic()) continue;
      const std::string_view sign = cursor_.take_sign(kOperators);
      if (sign.find_first_of("<>") != std::string_view::npos) {
        read_target(sign);
        continue;
      }
      if (sign != "(") mutate_command(words, found_);
      words.clear();
      if (sign == ")") return End::Bracket;
      if (is_one_of(sign, ";; ;& ;;&")) return End::CaseItem;
      if (sign == "(") read_bracketed();
      if (sign == "\n") skip_documents();
      if (is_one_of(sign, "&& ||")) swap_logic(sign);
    }
    mutate_command(words, found_);
    return End::OfFile;
  }

  void add_word(std::string_view word, Words& words) {
    const bool is_descriptor = cursor_.sees_any("<>") && is_digit(word[0]);
    if (!is_descriptor && (!words.empty() || !read_keyword(word))) words.push_back(word);
  }

  void swap_logic(std::string_view sign) {
    found_.changes.push_back({sign, sign == "&&" ? "||" : "&&", kLogical});
  }

  void read_bracketed() {
    const std::size_t start = cursor_.at - 1;
    if (read_commands() != End::Bracket) Cursor::never_closed(start);
  }

  void read_target(std::string_view redirection) {
    skip_blanks();
    std::string target(read_word());
    if (!is_one_of(redirection, "<< <<-")) return;
    std::erase_if(target, [](char c) { return c == '\'' || c == '"' || c == '\\'; });
    documents_.push_back({std::move(target), redirection == "<<-"});
  }

  bool read_keyword(std::string_view word) {
    if (word == "!") {
      found_.changes.push_back({word, "", kNegation});
    } else if (is_one_of(word, "if elif while until")) {
      skip_lines();
      const std::string_view rest = cursor_.rest();
      const std::string_view head = rest.substr(0, rest.find_first_of(kWordEnds, 1));
      if (head != "!") found_.changes.push_back({head, "! " + std::string(head), kNegation});
    } else if (word == "[[") {
      read_test();
    } else if (word == "case") {
      read_case();
    } else if (is_one_of(word, "function for select")) {
      skip_blanks();
      read_word();
    } else {
      return is_one_of(word, "then else fi do done { } time");
    }
    return true;
  }

  void read_case() {
    for (int i = 0; i < 2; ++i) {
      skip_lines();
      read_word();
    }
    do {
      skip_lines();
      cursor_.take("(");
      for (bool is_first = true; skip_blanks(), !cursor_.take(")"); is_first = false) {
        if (cursor_.take("|")) continue;
        if (!sees_word()) throw Unreadable(cursor_.at, "expected a pattern of `case`");
        if (read_word() == "esac" && is_first) return;
      }
    } while (read_commands() == End::CaseItem);
  }

  void read_test() {
    const std::size_t start = cursor_.at;
    Words words;
    while (words.empty() || words.back() != "]]") {
      skip_lines();
      if (cursor_.is_at_end()) Cursor::never_closed(start - 2);
      const bool is_regex = !words.empty() && words.back() == "=~";
      words.push_back(is_regex      ? read_regex()
                      : sees_word() ? read_word()
                                    : cursor_.take_sign("&& ||"));
    }
    words.pop_back();
    mutate_test(words, found_);
  }

  std::string_view read_regex() {
    const std::size_t start = cursor_.at;
    for (int depth = 0; !cursor_.is_at_end() && (depth > 0 || !cursor_.sees_any(" \t\r\n)"));) {
      depth += cursor_.sees("(") ? 1 : cursor_.sees(")") ? -1 : 0;
      read_piece(false);
    }
    return cursor_.since(start);
  }

  std::string_view read_word() {
    const std::size_t start = cursor_.at;
    while (sees_word()) {
      if (cursor_.take("<(") || cursor_.take(">(")) {
        read_bracketed();
      } else if (cursor_.sees_any("=?*+@") && cursor_.peek(1) == '(') {
        read_list();
      } else {
        read_piece(false);
      }
    }
    return cursor_.since(start);
  }

  // The items of an array, or the choices of an extended glob.
  void read_list() {
    const Cursor::RecursionGuard guard(cursor_);
    const std::size_t start = cursor_.at;
    const bool is_array = cursor_.sees("=");
    cursor_.at += 2;
    for (int depth = 1; depth > 0;) {
      if (is_array) skip_lines();
      if (cursor_.is_at_end()) Cursor::never_closed(start);
      if (is_array && !read_word().empty()) continue;
      depth += cursor_.sees("(") ? 1 : cursor_.sees(")") ? -1 : 0;
      read_piece(false);
    }
  }

  // A character, or a whole quotation or expansion.
  void read_piece(bool is_quoted) {
    if (!is_quoted && cursor_.take("'")) return cursor_.skip_past("'", false);
    if (!is_quoted && cursor_.take("$'")) return cursor_.skip_past("'", true);
    if (cursor_.take("`")) return cursor_.skip_past("`", true);
    if (cursor_.take("\"")) return read_until("\"", true);
    if (cursor_.take("${")) return read_until("}", is_quoted);
    if (cursor_.sees("$(")) {
      ++cursor_.at;
      if (cursor_.sees("((") && take_arithmetic()) return;
      ++cursor_.at;
      // A document that is pending outside starts only after the line that this ends on.
      std::vector<Document> outer = std::exchange(documents_, {});
      read_bracketed();
      documents_ = std::move(outer);
      return;
    }
    if (!cursor_.take_continuation())
      cursor_.at += cursor_.sees("\\") || cursor_.sees("$$") ? 2 : 1;
  }

  void read_until(std::string_view end, bool is_quoted) {
    const Cursor::RecursionGuard guard(cursor_);
    const std::size_t start = cursor_.at - 1;
    // In the pattern of "${name#pattern}", single quotes still quote.
    if (end == "}" && !cursor_.take_word().empty() && cursor_.sees_any("#%/")) is_quoted = false;
    while (!cursor_.take(end)) {
      if (cursor_.is_at_end()) Cursor::never_closed(start);
      read_piece(is_quoted);
    }
  }

  // False if the two brackets turn out to be subshells, which do not close together.
  bool take_arithmetic() {
    const std::string_view rest = cursor_.rest();
    std::size_t end = 2;
    for (int depth = 1; depth > 0 && end < rest.size(); ++end)
      depth += rest[end] == '(' ? 1 : rest[end] == ')' ? -1 : 0;
    if (!rest.substr(end).starts_with(')')) return false;
    const Cursor::RecursionGuard guard(cursor_);
    const std::size_t last = cursor_.at + end - 1;
    Tokens tokens;
    for (cursor_.at += 2; cursor_.at < last;) read_arithmetic_token(tokens);
    cursor_.take("))");
    mutate_tokens(tokens, Language::Shell, found_);
    return true;
  }

  void read_arithmetic_token(Tokens& tokens) {
    const std::size_t start = cursor_.at;
    if (cursor_.take_continuation()) return;
    if (cursor_.sees_any(" \t\r\n")) {
      ++cursor_.at;
      return;
    }
    while (is_word_character(cursor_.peek()) || cursor_.sees_any("$#\"'`\\")) {
      const bool is_special = cursor_.sees("$") && contains("?!-*@", cursor_.rest().substr(1, 1));
      read_piece(false);
      if (is_special && !cursor_.is_at_end()) ++cursor_.at;
    }
    const std::string_view word = cursor_.since(start);
    if (word.empty()) return tokens.add(Token::Kind::Sign, cursor_.take_sign(kArithmeticSigns));
    const bool is_number = is_digit(word[0]) && word.find_first_of("$#") == std::string_view::npos;
    tokens.add(is_number ? Token::Kind::Number : Token::Kind::Operand, word);
  }

  Cursor cursor_;
  Findings found_;
  std::vector<Document> documents_;  // whose bodies follow this line
};

}  // namespace

Findings read_shell(std::string_view text) { return Reader(text).run(); }

}  // namespace tspec::mutation

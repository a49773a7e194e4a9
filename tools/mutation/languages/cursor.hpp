// A scanner over source text, with helpers for the tokens that most languages share.
#pragma once

#include <string_view>

#include "tools/mutation/languages/languages.hpp"

namespace tspec::mutation {

bool is_digit(char c);
// Also true for every non-ASCII byte.
bool is_word_character(char c);

class Cursor {
 public:
  explicit Cursor(std::string_view text);

  std::size_t at = 0;

  bool is_at_end() const { return at >= text_.size(); }
  // NUL beyond the end.
  char peek(std::size_t ahead = 0) const;
  bool sees(std::string_view part) const { return rest().starts_with(part); }
  bool sees_any(std::string_view characters) const;
  std::string_view rest() const { return text_.substr(std::min(at, text_.size())); }
  std::string_view since(std::size_t start) const {
    return text_.substr(std::min(start, text_.size()), at - start);
  }

  bool take(std::string_view part);
  // A backslash at the end of a line.
  bool take_continuation() { return take("\\\n") || take("\\\r\n"); }
  // Up to the line break.
  std::string_view take_line();
  std::string_view take_word();
  // Empty unless a number starts here.
  std::string_view take_number();
  // Takes the longest operator in `signs` that matches here, or else one character.
  std::string_view take_sign(std::string_view signs);
  // A comment in either of C's styles.
  bool take_comment(Findings& found);
  // Advances to just after `end`, skipping backslash escapes if `has_escapes`.
  void skip_past(std::string_view end, bool has_escapes);

  [[noreturn]] static void never_closed(std::size_t start);

  // Recursion guard for the lexers.
  class RecursionGuard {
   public:
    explicit RecursionGuard(Cursor& cursor);
    RecursionGuard(const RecursionGuard&) = delete;
    ~RecursionGuard() { --cursor_.depth_; }

   private:
    Cursor& cursor_;
  };

 private:
  std::string_view text_;
  int depth_ = 0;
};

}  // namespace tspec::mutation

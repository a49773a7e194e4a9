#include "tools/mutation/languages/cursor.hpp"

#include <cctype>

namespace tspec::mutation {

bool is_digit(char c) { return c >= '0' && c <= '9'; }

bool is_word_character(char c) {
  const auto byte = static_cast<unsigned char>(c);
  return std::isalnum(byte) || c == '_' || byte >= 0x80;
}

Cursor::Cursor(std::string_view text) : text_(text) { take(kByteOrderMark); }

char Cursor::peek(std::size_t ahead) const {
  return at + ahead < text_.size() ? text_[at + ahead] : '\0';
}

bool Cursor::sees_any(std::string_view characters) const {
  return !is_at_end() && characters.find(peek()) != std::string_view::npos;
}

bool Cursor::take(std::string_view part) {
  if (!sees(part)) return false;
  at += part.size();
  return true;
}

std::string_view Cursor::take_line() {
  const std::string_view line = rest().substr(0, rest().find('\n'));
  at += line.size();
  return line;
}

std::string_view Cursor::take_word() {
  const std::size_t start = at;
  while (is_word_character(peek()) || peek() == '$') ++at;
  return since(start);
}

std::string_view Cursor::take_number() {
  if (!is_digit(peek()) && (peek() != '.' || !is_digit(peek(1)))) return {};
  const std::size_t start = at;
  const std::string_view exponents = sees("0x") || sees("0X") ? "pP" : "eE";
  while (is_word_character(peek()) || peek() == '.' ||
         (peek() == '\'' && std::isxdigit(static_cast<unsigned char>(peek(1))))) {
    at += sees_any(exponents) && (peek(1) == '+' || peek(1) == '-') ? 2 : 1;
  }
  return since(start);
}

std::string_view Cursor::take_sign(std::string_view signs) {
  constexpr std::size_t kLongestSign = 4;
  std::string_view sign = rest().substr(0, kLongestSign);
  while (sign.size() > 1 && !is_one_of(sign, signs)) sign.remove_suffix(1);
  at += sign.size();
  return sign;
}

bool Cursor::take_comment(Findings& found) {
  const std::size_t start = at;
  if (take("/*")) {
    skip_past("*/", false);
  } else if (take("//")) {
    take_line();
  } else {
    return false;
  }
  found.comments.push_back(since(start));
  return true;
}

void Cursor::skip_past(std::string_view end, bool has_escapes) {
  const std::size_t start = at;
  while (!take(end)) {
    if (is_at_end()) never_closed(start - 1);
    at += has_escapes && peek() == '\\' ? 2 : 1;
  }
}

void Cursor::never_closed(std::size_t start) { throw Unreadable(start, "this is never closed"); }

Cursor::RecursionGuard::RecursionGuard(Cursor& cursor) : cursor_(cursor) {
  if (++cursor.depth_ > kMaxNesting) throw Unreadable(cursor.at, "this is nested too deeply");
}

}  // namespace tspec::mutation

// A cursor over a pattern as the user wrote it.
#pragma once

#include <utf8.h>

#include <cstddef>
#include <string_view>

#include "runtime/regex/subject.hpp"

namespace tspec::regex {

inline constexpr std::string_view kDigits = "0123456789";

inline bool is_ascii_letter(char32_t c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
inline bool is_ascii_digit(char32_t c) { return c >= '0' && c <= '9'; }
inline bool is_ascii_word(char32_t c) {
  return is_ascii_letter(c) || is_ascii_digit(c) || c == '_';
}

class PatternReader {
 public:
  explicit PatternReader(std::string_view pattern) : pattern_(pattern) {}

  std::size_t offset() const { return offset_; }
  void rewind_to(std::size_t offset) { offset_ = offset; }
  bool at_end() const { return offset_ == pattern_.size(); }
  std::string_view rest() const { return pattern_.substr(offset_); }
  std::string_view since(std::size_t start) const {
    return pattern_.substr(start, offset_ - start);
  }

  bool sees_one_of(std::string_view characters) const {
    return !at_end() && characters.find(pattern_[offset_]) != std::string_view::npos;
  }

  bool take(std::string_view expected) {
    if (!rest().starts_with(expected)) return false;
    offset_ += expected.size();
    return true;
  }

  std::string_view take_run(std::string_view characters,
                            std::size_t most = std::string_view::npos) {
    const std::size_t start = offset_;
    while (offset_ - start < most && sees_one_of(characters)) ++offset_;
    return since(start);
  }

  // Requires !at_end(). An invalid UTF-8 byte is mapped as in the searched text, so it matches.
  char32_t take_character() {
    const std::string_view text = rest();
    const std::size_t length = character_length(text);
    offset_ += length == 0 ? 1 : length;
    return length == 0 ? stand_in_for(text.front()) : utf8::unchecked::peek_next(text.begin());
  }

 private:
  std::string_view pattern_;
  std::size_t offset_ = 0;
};

// Reads from just after the backslash. The caller has dealt with classes, anchors and references
// to groups, so digits are octal here and \b is a backspace.
char32_t read_character_escape(PatternReader& reader);

}  // namespace tspec::regex

// Presents any bytes to PCRE2 as characters, the way Python's "surrogateescape" does.
//
// PCRE2's own mode for invalid UTF-8 makes each bad byte a wall that no match can cross, so
// `error.*failed` would miss a line with one Latin-1 letter in the middle.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace tspec::regex {

// The bytes in the first character of `text`, or 0 if it does not start with valid UTF-8.
std::size_t character_length(std::string_view text);

// Maps an invalid byte to a lone surrogate, which valid UTF-8 never contains.
inline char32_t stand_in_for(char byte) { return 0xDC00 + static_cast<unsigned char>(byte); }

// Which characters a compiled pattern must handle. ASCII-only ones run several times faster.
enum class Alphabet { Unicode, Ascii };

class Subject {
 public:
  // Copies `bytes` only if they are not valid UTF-8.
  explicit Subject(std::string_view bytes);

  std::string_view text() const { return repaired_.empty() ? bytes_ : repaired_; }
  Alphabet alphabet() const { return alphabet_; }

  // Both cost the distance from the previous call, which keeps a walk over all matches linear.
  // An offset inside a character moves on to the next one.
  std::size_t to_text_offset(std::size_t byte_offset);
  std::size_t to_byte_offset(std::size_t text_offset);

 private:
  void step_forward();
  void step_back();

  std::string_view bytes_;
  std::string repaired_;
  Alphabet alphabet_ = Alphabet::Ascii;
  std::size_t byte_cursor_ = 0;
  std::size_t text_cursor_ = 0;
};

}  // namespace tspec::regex

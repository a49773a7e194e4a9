// Everything that matches one character: a literal, a class such as \s, and [...].
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "runtime/regex/flags.hpp"
#include "runtime/regex/pattern_reader.hpp"

namespace tspec::regex {

inline constexpr std::string_view kClassLetters = "dDsSwW";

struct CharacterRange {
  char32_t first;
  char32_t last;

  bool holds(char32_t c) const { return first <= c && c <= last; }
};

class CharacterSet {
 public:
  static CharacterSet of_character(char32_t c, Flags flags);
  // `letter` is one of kClassLetters.
  static CharacterSet of_class(char32_t letter, Flags flags);
  // Reads from just after the "[" to just after the "]".
  static CharacterSet read(PatternReader& reader, Flags flags);

  // Keeps only what ASCII text can match.
  void narrow_to_ascii(Flags flags);

  // Writes Python's Unicode \w and \W by their properties.
  void spell_out_words();

  // One PCRE2 item, which a quantifier may follow.
  void append_to(std::string& pcre_pattern) const;

  // How many characters its ranges span.
  std::size_t breadth() const;

 private:
  void read_member(PatternReader& reader, Flags flags);
  void add_range(CharacterRange range, Flags flags);
  void add_class(char32_t letter, Flags flags);

  bool negated_ = false;
  std::vector<CharacterRange> ranges_;
  std::string engine_classes_;  // those that PCRE2 reads as Python does, such as "\w\D"
};

}  // namespace tspec::regex

// The built-in generators of single values. Stored examples are sequences of choices, so how each
// of these reads its choices is a stored format: it may be added to, but not changed.
#pragma once

#include <cstdint>

#include "runtime/properties/choices.hpp"

namespace tspec {

// Shrinks towards zero, in the order 0, 1, -1, 2, -2.
std::int64_t draw_int(Choices& choices, std::int64_t low, std::int64_t high);

struct FloatRange {
  double low;
  double high;
  bool has_nan;
  bool has_infinities;
};

// Shrinks towards zero and towards few decimals.
double draw_float(Choices& choices, const FloatRange& range);

// Characters of the alphabet, or else any except NUL, which cannot be passed to a command. They
// shrink towards the first, or towards `a`.
std::string draw_text(Choices& choices, const std::vector<std::string_view>& alphabet,
                      std::int64_t least, std::int64_t most);
char32_t character_of(Choice choice);
Choice choice_of_character(char32_t character);

std::string draw_bytes(Choices& choices, std::int64_t least, std::int64_t most);

}  // namespace tspec

// The backslash escapes that stand for one character.
#pragma once

#include "runtime/regex/pattern_reader.hpp"

namespace tspec::regex {

// Reads from just after the backslash. The caller has dealt with classes, anchors and references
// to groups, so digits are octal here and \b is a backspace.
char32_t read_character_escape(PatternReader& reader);

}  // namespace tspec::regex

// Rewrites a pattern from Python 3.11's syntax into PCRE2's, keeping its meaning.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/regex/regex.hpp"
#include "runtime/regex/subject.hpp"

namespace tspec::regex {

struct Translation {
  std::string pcre_pattern;  // its groups have the same numbers, and no names
  std::size_t group_count = 0;
  std::vector<NamedGroup> named_groups;
};

// Parses the whole pattern, so PCRE2-only syntax is rejected. Throws RegexSyntaxError.
Translation translate(std::string_view pattern, Alphabet alphabet);

}  // namespace tspec::regex

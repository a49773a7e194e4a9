// Finds out how a regex will read the places where values are to go.
#pragma once

#include <string>
#include <vector>

#include "compiler/context.hpp"
#include "runtime/regex/regex.hpp"

namespace tspec {

struct RegexHole {
  std::string before;  // the pattern since the previous hole
  bool is_int = false;
  Span span;
  bool is_count = false;  // found here: it stands in {n,m}, so it must not be put in a group
};

// Reports the holes in which a value would not stay data. Returns the pattern, compiled with
// stand-ins for the values. Throws RegexSyntaxError.
Regex check_regex_holes(Context& context, std::vector<RegexHole>& holes, const std::string& end);

}  // namespace tspec

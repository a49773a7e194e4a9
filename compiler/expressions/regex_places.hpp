// Checks the positions ("holes") in a regex where placeholder values will be inserted.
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
  bool is_count = false;  // output: it is inside {n,m}, so it must not be put in a group
};

// Reports the holes in which a value cannot be escaped safely. Returns the pattern, compiled with
// dummy values. Throws RegexSyntaxError.
Regex check_regex_holes(Context& context, std::vector<RegexHole>& holes, const std::string& end);

}  // namespace tspec

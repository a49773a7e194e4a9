// Matches all lines of some output with line patterns.
#pragma once

#include <limits>

#include "runtime/matching/line_pattern.hpp"

namespace tspec::matching {

inline constexpr std::size_t kNoLine = std::numeric_limits<std::size_t>::max();

struct Placement {
  bool is_complete = false;
  // Otherwise: the first pattern that found no line, or their number if lines were left over.
  std::size_t pattern = 0;
  std::size_t line = 0;  // where it was looked for, or the first that was left over
  Groups groups;         // so far
};

// A group takes the first line that fits. Linear, unless many lines of the output could start a
// long run of patterns that are not all literal. All here may throw RegexGaveUp.
Placement place_in_order(LinePatterns patterns, OutputLines lines);

// From 0 to 1, by how much of their starts and ends two texts share.
float likeness(std::string_view one, std::string_view other);

// One line of the shortest way from the patterns to patterns that match.
struct LineEdit {
  enum class Kind { Keep, Remove, Add, Replace };

  Kind kind;
  std::size_t pattern;  // for Add, the one before which it goes
  std::size_t line;     // kNoLine if there is none, or if a kept pattern stands for several
};

struct Revision {
  std::vector<LineEdit> edits;  // in order, with one for each pattern
  Groups groups;
  std::size_t forbidden_line = kNoLine;  // one that a `... (none:)` rules out
};

// Keeps every pattern that still matches. Beside a gap, a line that no longer does is replaced by
// the most similar one, since to drop it would leave less checked than before.
Revision revise_in_order(LinePatterns patterns, OutputLines lines);

// Every edit is a Keep if the lines match.
Revision revise_unordered(LinePatterns patterns, OutputLines lines);

}  // namespace tspec::matching

// Quotes a test's text behind a "|" gutter, so that no line of it passes for tspec's own words or
// for a command to a CI service. Blanks alone would not do: those services trim them.
#pragma once

#include <cstddef>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/results/result.hpp"

namespace tspec::reports {

// How much of a long text is shown. The default is all of it.
struct QuoteLimits {
  static constexpr std::size_t kAll = std::numeric_limits<std::size_t>::max() / 2;

  std::size_t first_lines = kAll;
  std::size_t last_lines = kAll;
  std::size_t line_bytes = kAll;
};

// Both give visible lines, without indentation or line ends.
std::vector<std::string> quote_log(const Log& log, QuoteLimits limits, Palette palette);
std::vector<std::string> quote_diff(std::string_view diff, QuoteLimits limits, Palette palette);

// The text, or both its ends (`limit` bytes together) around a count of what was left out.
std::string without_middle(std::string_view text, std::size_t limit);

}  // namespace tspec::reports

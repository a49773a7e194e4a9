// Prefixes a test's output with a "|" gutter, so that no line can be mistaken for tspec's own
// output or for a CI command. Indentation would not do: CI services trim it.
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

// Both return lines escaped by visible(), without indentation or line ends.
std::vector<std::string> quote_log(const Log& log, QuoteLimits limits, Palette palette);
std::vector<std::string> quote_diff(std::string_view diff, QuoteLimits limits, Palette palette);

// The text, or both its ends (`limit` bytes together) around a count of what was left out.
std::string without_middle(std::string_view text, std::size_t limit);

}  // namespace tspec::reports

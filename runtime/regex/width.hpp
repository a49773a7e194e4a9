// How many characters a piece of a pattern can match, for the rules that depend on it.
#pragma once

#include <algorithm>
#include <cstdint>

namespace tspec::regex {

// Widths saturate at this value, and the product of two still fits in 64 bits.
inline constexpr std::uint64_t kUnbounded = std::uint64_t{1} << 31;

struct Width {
  std::uint64_t least = 0;
  std::uint64_t most = 0;
  bool tries_empty_first = false;  // may match empty first, and more on backtracking

  bool is_fixed() const { return least == most && most < kUnbounded; }

  Width followed_by(Width next) const {
    return {std::min(least + next.least, kUnbounded), std::min(most + next.most, kUnbounded),
            least + next.least == 0 && (tries_empty_first || next.tries_empty_first)};
  }

  Width or_else(Width other) const {
    return {std::min(least, other.least), std::max(most, other.most),
            tries_empty_first || other.tries_empty_first || (least == 0 && other.most > 0)};
  }
};

}  // namespace tspec::regex

// How many characters a piece of a pattern can match, which a look-behind has to know.
#pragma once

#include <algorithm>
#include <cstdint>

namespace tspec::regex {

// Sums and products stop here, and the product of two still fits in 64 bits.
inline constexpr std::uint64_t kUnbounded = std::uint64_t{1} << 31;

struct Width {
  std::uint64_t least = 0;
  std::uint64_t most = 0;

  bool is_fixed() const { return least == most && most < kUnbounded; }

  Width followed_by(Width next) const {
    return {std::min(least + next.least, kUnbounded), std::min(most + next.most, kUnbounded)};
  }

  Width or_else(Width other) const {
    return {std::min(least, other.least), std::max(most, other.most)};
  }

  Width repeated(std::uint64_t least_times, std::uint64_t most_times) const {
    return {std::min(least * least_times, kUnbounded), std::min(most * most_times, kUnbounded)};
  }
};

}  // namespace tspec::regex

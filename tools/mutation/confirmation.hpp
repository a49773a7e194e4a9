// How often a test must fail with a mutant, and pass without, before that counts as a kill.
#pragma once

#include <cstddef>

namespace tspec::mutation {

// After so many passes, two failures in a row are enough.
inline constexpr std::size_t kPassesForTwoFailures = 23;

struct Confirmation {
  std::size_t repeats = 0;   // how many more times it must fail with the mutant
  std::size_t controls = 0;  // how many times it must then pass without
};

// For a test that has passed so often, and at least once, without one failure by chance. Whatever
// its rate of such failures, it then kills a mutant by chance less than once in a thousand times.
// Has the fewest repeats that need at most `most_controls`.
Confirmation confirmation_after(std::size_t passes, std::size_t most_controls);

}  // namespace tspec::mutation

// Looks for the condition under which a test behaves otherwise than alone.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "runtime/plan/plan.hpp"

namespace tspec::diagnosis {

struct Condition {
  enum class Kind { Alone, After, Beside, UnderLoad };

  Kind kind = Kind::Alone;
  std::vector<const Test*> others;
  std::size_t repeats = 1;  // of the test, in one run
};

struct Rate {
  std::size_t failed = 0;
  std::size_t tries = 0;

  Rate& operator+=(Rate more) { return *this = {failed + more.failed, tries + more.tries}; }
};

// Fisher's exact test: the chance that `seen` fails this much more than `usual` by luck.
double chance_of_luck(Rate seen, Rate usual);

// One run under the condition, with a try for each repeat. May throw OutOfTime.
using Experiment = std::function<Rate(const Condition&)>;
struct OutOfTime {};

struct Measured {
  Condition condition;
  Rate rate;
};

// Its rates count runs that were made only to confirm it, in turns.
struct Cause {
  Condition condition;  // with the fewest other tests
  Rate with;
  Rate without;
};

struct Diagnosis {
  Rate alone;
  std::vector<Measured> tried;  // and not found to matter
  std::optional<Cause> cause;
  bool ran_out_of_time = false;

  // If so, a cause is what makes it pass.
  bool always_fails_alone() const { return alone.failed == alone.tries; }
};

// Tries the suspects in order, until one is confirmed.
Diagnosis search(Rate alone, const std::vector<Condition>& suspects, const Experiment& experiment);

}  // namespace tspec::diagnosis

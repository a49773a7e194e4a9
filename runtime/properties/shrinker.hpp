// Looks for the shortest, then smallest, sequence of choices that still fails.
#pragma once

#include <functional>

#include "runtime/properties/choices.hpp"

namespace tspec {

// Replays a tape. Returns the choices made if it reproduces the original failure, or else null.
using StillFails = std::function<const Recording*(const Tape&)>;

struct Shrunk {
  std::vector<Choice> choices;
  bool is_complete;  // false if `may_go_on` ended it
};

Shrunk shrink(Recording failing, const StillFails& still_fails,
              const std::function<bool()>& may_go_on);

bool is_simpler(const std::vector<Choice>& a, const std::vector<Choice>& b);

}  // namespace tspec

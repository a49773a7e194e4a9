#pragma once

#include <string_view>
#include <vector>

#include "runtime/plan/plan.hpp"

namespace tspec {

// For one seed, two tests come in the same order whichever others are there.
std::vector<const Test*> shuffled(std::vector<const Test*> tests, std::string_view seed);

}  // namespace tspec

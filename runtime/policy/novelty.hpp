// Which tests are new, for EARLY_FLAKE_DETECTION.
#pragma once

#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "runtime/plan/plan.hpp"

namespace tspec {

// Test ids, as `tspec list` prints them.
using KnownIds = std::unordered_set<std::string>;

// From saved output of `tspec list`, with or without --hash.
KnownIds read_known_ids(std::string_view text);

bool is_new(const TestIdentity& test, const KnownIds& known);

// The reason to turn detection off for this run, or "". Too many new tests suggest that the list of
// known tests is wrong.
std::string why_not_detect(const std::vector<Test>& tests, const KnownIds& known);

}  // namespace tspec

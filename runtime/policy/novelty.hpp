// Which tests are new, for EARLY_FLAKE_DETECTION.
#pragma once

#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "runtime/plan/plan.hpp"

namespace tspec {

// As `tspec list` prints them.
using KnownIds = std::unordered_set<std::string>;

// From saved output of `tspec list`, with or without --hash.
KnownIds read_known_ids(std::string_view text);

bool is_new(const TestIdentity& test, const KnownIds& known);

// Why detection is off for these tests, or nothing. With too many new ones, it is the list of
// known tests that is wrong.
std::string why_not_detect(const std::vector<Test>& tests, const KnownIds& known);

}  // namespace tspec

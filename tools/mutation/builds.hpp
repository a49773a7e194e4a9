// Runs the BUILDs of tests without the tests, so that they can come first and have their own
// limits.
#pragma once

#include "runtime/plan/plan.hpp"

namespace tspec::mutation {

// Those tests that have a BUILD, each cut short after its last. One that gets that far ends as a
// skip, with a `command` that is equal for tests with equal builds.
Plan up_to_builds(const Plan& plan, const std::vector<std::size_t>& tests);
// The same for tests that got that far before, without their skips and requirements.
Plan only_builds(const Plan& plan, const std::vector<std::size_t>& tests);

}  // namespace tspec::mutation

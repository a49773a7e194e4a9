// Which checks a step has, and which stream each of them reads.
#pragma once

#include <vector>

#include "compiler/lowering/test_scope.hpp"

namespace tspec {

struct PlacedCheck {
  const Directive* directive;
  Stream stream;
  const Directive* chosen_by;  // the STREAM; null if there is none
};

// EXPECT_NONE and EXPECT_REGEX_NONE.
bool is_negative(const Directive& check);
// EXPECT_OUTPUT, EXPECT_FILE and EXPECT_JSON.
bool is_snapshot(const Directive& check);

// The checks of the output and the ASSERTs of `step`, which is `test` itself or one of its THENs.
// A lone STREAM above the first THEN holds for the whole test. Any other holds for the checks
// below it in its own step.
std::vector<PlacedCheck> checks_of(TestScope& scope, const Layers& test, const Layers& step);

}  // namespace tspec

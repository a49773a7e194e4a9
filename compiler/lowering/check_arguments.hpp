// Reads the text of one check or SCRUB into its step, and reports what is wrong with it.
#pragma once

#include "compiler/lowering/test_scope.hpp"

namespace tspec {

// `step` has its operation already.
void fill_check(Step& step, const Directive& directive, TestScope& scope);

// Once for each test, because the path may start at the test's own HERE.
void require_expected_file(const Step& step, const Directive& directive, TestScope& scope,
                           const Procedure& procedure);

}  // namespace tspec

// Rejects negative checks that would pass whatever the command prints. In a positive check the same
// mistakes make the test fail, so they get noticed.
#pragma once

#include "compiler/lowering/test_scope.hpp"
#include "grammar/expression.hpp"

namespace tspec {

// For an EXPECT_NONE or EXPECT_REGEX_NONE, whose text is `lowered`.
void check_forbidden_text(const Template& lowered, bool is_regex, const Directive& check,
                          TestScope& scope);

// For the regexes that an ASSERT requires not to match.
void check_forbidden_patterns(const Expr& claim, Context& context);

}  // namespace tspec

// Refuses spellings of "this is absent" that would pass whatever the command prints. In any other
// check the same mistakes cause a failure, which shows them.
#pragma once

#include "compiler/lowering/test_scope.hpp"
#include "grammar/expression.hpp"

namespace tspec {

// For an EXPECT_NONE or EXPECT_REGEX_NONE, whose lowered form is `step`.
void check_forbidden_text(const Template& lowered, bool is_regex, const Directive& check,
                          TestScope& scope);

// For the regexes that an ASSERT wants not to match.
void check_forbidden_patterns(const Expr& claim, Context& context);

}  // namespace tspec

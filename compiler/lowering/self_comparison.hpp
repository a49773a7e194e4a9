#pragma once

#include "compiler/expressions/scope.hpp"

namespace tspec {

// A LET is evaluated where it is used, so `LET before = read(path)` with
// `ASSERT read(path) == before` cannot fail.
void refuse_self_comparison(const Expr& claim, Scope& scope);
// Nor can `LET first = output` with `EXPECT_OUTPUT {{first}}`. `stream` is the one that is checked.
void refuse_output_as_expected(const Step& check, Stream stream, Context& context);

}  // namespace tspec

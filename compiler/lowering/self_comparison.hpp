#pragma once

#include "compiler/expressions/scope.hpp"

namespace tspec {

// A LET is evaluated where it is used, so `LET before = read(path)` with
// `ASSERT read(path) == before` cannot fail.
void refuse_self_comparison(const Expr& claim, Scope& scope);

}  // namespace tspec

// A LET is evaluated where it is used, so it cannot keep a value from before a command. These
// refuse the checks that take it to.
#pragma once

#include "compiler/lowering/test_scope.hpp"

namespace tspec {

// As in `LET before = read(path)` with `ASSERT read(path) == before`.
void refuse_self_comparison(const Expr& claim, Scope& scope);
// A LET of the result or of files that stands below the RUN, in a check below a THEN.
void refuse_earlier_result(const Directive& check, const Layer& test, Scope& scope);

}  // namespace tspec

// Shows where two long values differ, for a failed `ASSERT a == b`.
#pragma once

#include "runtime/values/evaluator.hpp"

namespace tspec {

// Observes the parts of two unequal values that hold their first difference, such as `a[737]` and
// `b[737]`. Does nothing for values that are short enough to compare by eye.
void observe_difference(Evaluator& evaluator, Observation left, Observation right);

}  // namespace tspec

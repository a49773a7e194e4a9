// Which marks of saving an expression spells out. Its searches take those as meant.
#pragma once

#include "grammar/expression.hpp"
#include "runtime/plan/saving_marks.hpp"

namespace tspec {

SavingMarks marks_named_in(const Expr& expression);

}  // namespace tspec

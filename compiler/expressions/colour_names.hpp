// A cell never has a misspelt colour, so to compare it with one could never fail, or never hold.
#pragma once

#include "grammar/expression.hpp"

namespace tspec {

// A literal in `value` that is no colour, if `field` is the colour of a cell.
const Expr* unknown_colour(const Expr& field, const Expr& value);

}  // namespace tspec

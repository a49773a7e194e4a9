// Tells the commands that end a script from those that others still follow.
#pragma once

#include <map>
#include <optional>

#include "runtime/shell/syntax.hpp"

namespace tspec::bash {

// The pipelines at whose start the answer changes, each with whether it is an early one. All of a
// loop's body is early.
using EarlyMarks = std::map<const Pipeline*, bool>;

EarlyMarks find_early_marks(const List& statements);

// A `! command` whose status nothing gets, so that plain bash would never fail at it.
std::optional<Range> find_lost_negation(const List& statements);

}  // namespace tspec::bash

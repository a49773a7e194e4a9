// Tells the commands that end a script from those that others still follow.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "runtime/shell/syntax.hpp"

namespace tspec::bash {

struct EarlyMarks {
  // The pipelines at whose start the answer changes, each with whether it is an early one. All of a
  // loop's body is early.
  std::map<const Pipeline*, bool> changes;
  // Those that end the script. What they are given may hold early commands of its own.
  std::vector<const Command*> last_evals;
};

EarlyMarks find_early_marks(const List& statements);
// The same for the inside of a job.
EarlyMarks find_early_marks(const Statement& job);

// A `! command` whose status nothing gets, so that plain bash would never fail at it.
std::optional<Range> find_lost_negation(const List& statements);

}  // namespace tspec::bash

// Warns of the ways in which a test can run a program and leave no counts.
#pragma once

#include "runtime/plan/plan.hpp"
#include "runtime/results/result.hpp"
#include "tools/coverage/project_counts.hpp"

namespace tspec::coverage {

// Commands that take away the variables through which programs are measured.
void warn_of_dropped_variables(const Plan& plan, ProjectCounts& project);

// A compiled program writes its counts when it exits, and so none if a signal ends it.
void warn_of_signals(const Plan& plan, const RunResult& run, ProjectCounts& project);

}  // namespace tspec::coverage

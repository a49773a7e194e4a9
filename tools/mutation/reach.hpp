// Finds out which tests run which mutants' code, in one run of an instrumented copy.
#pragma once

#include "tools/mutation/mutant_runner.hpp"

namespace tspec::mutation {

// Runs in a job. Gives a Reach for each of the request's `traced` sources.
std::map<std::size_t, Reach> trace_reach(const JobRequest& request, const Setup& setup,
                                         MutantRunner& runner);

}  // namespace tspec::mutation

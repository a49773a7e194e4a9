// Decides what a mutant's failures mean. A failure counts only if the mutant is its cause.
#pragma once

#include "tools/mutation/mutant_runner.hpp"

namespace tspec::mutation {

// Runs in a job: handles one request, of any kind, from the campaign.
Reply execute(const JobRequest& order, const Setup& setup, MutantRunner& runner);

}  // namespace tspec::mutation

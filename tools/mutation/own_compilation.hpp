// A test that compiles the program itself can fail at the compiler, whose output it may hide.
#pragma once

#include "tools/mutation/mutant_runner.hpp"

namespace tspec::mutation {

enum class CauseOfFailure { Behaviour, Warning, CompilerError, Unknown };

// Runs the failed test again, with probes in the mutant's `text` and its warnings switched off.
// The cause is unknown if the test may compile the source, but runs no probe in its clean text.
CauseOfFailure find_cause_of_failure(const JobRequest& request, const CandidateTest& test,
                                     const std::string& text, const Setup& setup,
                                     MutantRunner& runner);

}  // namespace tspec::mutation

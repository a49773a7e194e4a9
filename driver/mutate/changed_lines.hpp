// Implements --changed for mutation.
#pragma once

#include "driver/options.hpp"
#include "driver/workspace.hpp"
#include "tools/mutation/setup.hpp"

namespace tspec {

// Removes the mutants that touch no line changed since `ref`, and the sources left without any.
// If git cannot tell which those are, it warns and removes nothing.
// Returns the locations of the changed lines that have no mutant because they cannot be parsed.
std::vector<std::string> keep_changed_mutants(mutation::Setup& setup, const std::string& ref,
                                              Notices& notices);

}  // namespace tspec

// Finds the errors of C, C++, Go and Rust compilers in what builds and tests have printed.
#pragma once

#include <optional>
#include <set>
#include <string>

#include "runtime/results/result.hpp"

namespace tspec::mutation {

std::set<std::string> compiler_errors_in(const RunResult& run);

// One error, if a failed test shows that it could not compile the file `source`. The program under
// test may be a compiler itself, so errors in other files do not count.
std::optional<std::string> compiler_error_about(const std::string& source, const RunResult& run);

}  // namespace tspec::mutation

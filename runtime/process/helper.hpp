// Runs an external tool for tspec's own use, such as git or sbatch.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "base/variables.hpp"

namespace tspec {

inline constexpr std::chrono::seconds kHelperLimit{20};

// Its standard output. Throws std::runtime_error, with the end of its standard error, if it cannot
// be started, fails or takes too long.
std::string ask_helper(std::vector<std::string> arguments, const std::string& folder,
                       std::chrono::seconds limit = kHelperLimit,
                       std::vector<std::string> environment = inherited_environment());

// The same, but nothing if it fails.
std::optional<std::string> output_of(std::vector<std::string> arguments, const std::string& folder);

}  // namespace tspec

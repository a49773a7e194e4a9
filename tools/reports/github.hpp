// Failures as workflow commands, which GitHub Actions shows at their lines.
#pragma once

#include <functional>
#include <string>

#include "runtime/results/result.hpp"

namespace tspec {

// `path_of` gives a file's path from the repository's root, or "" if it is not in the repository.
std::string github_annotations(const RunResult& run,
                               const std::function<std::string(const std::string&)>& path_of);

}  // namespace tspec

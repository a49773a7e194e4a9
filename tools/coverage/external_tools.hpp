// Finds and runs gcov, llvm-cov and the like.
#pragma once

#include <string>
#include <vector>

namespace tspec::coverage {

// The programs on PATH that are called `name` or `name-VERSION`: the plain one, then the newest.
std::vector<std::string> installed_versions(const std::string& name);

// Its standard output. Throws std::runtime_error, also once tspec has been interrupted.
std::string run_tool(std::vector<std::string> arguments, const std::string& folder);

}  // namespace tspec::coverage

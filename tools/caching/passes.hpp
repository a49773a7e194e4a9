// The passes that may be reused: in .tspec/cache, a file for each test, with a line for each pass.
#pragma once

#include <string>
#include <string_view>

#include "runtime/results/result.hpp"

namespace tspec {

bool has_pass(const std::string& root, std::string_view id, std::string_view key);

// Keeps the clean passes that have a key, and drops all passes of a test that has failed.
// Throws std::system_error.
void update_passes(const std::string& root, const RunResult& run);

}  // namespace tspec

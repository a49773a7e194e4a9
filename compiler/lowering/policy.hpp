// Reads the project's POLICY block.
#pragma once

#include "compiler/context.hpp"

namespace tspec {

Policy read_policy(Context& context, const Layer& block);

// Warns of entries that name no test. Unless `has_all_suites`, only for the loaded suites.
void check_policy_ids(const Policy& policy, const std::vector<Test>& tests, bool has_all_suites,
                      Diagnostics& diagnostics);

}  // namespace tspec

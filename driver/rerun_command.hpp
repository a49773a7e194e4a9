// The command line that runs one test again.
#pragma once

#include <string>

#include "driver/options.hpp"
#include "runtime/plan/identity.hpp"

namespace tspec {

std::string rerun_command(const InputOptions& options, const TestIdentity& test,
                          const std::string& more = {});

// Quoted only if a shell would otherwise change it.
std::string shell_word(const std::string& text);

}  // namespace tspec

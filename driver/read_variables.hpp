// The user's variables that can change a test's result.
#pragma once

#include <set>
#include <string>

#include "compiler/expand/dependencies.hpp"

namespace tspec {

// Those that its expressions read, and those of this process that its directives name.
std::set<std::string> variables_read_by(const Dependencies& dependencies);

}  // namespace tspec

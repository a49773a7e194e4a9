// Property-testing profiles (number of examples and seed): three built-in, and the project's own.
#pragma once

#include "compiler/context.hpp"

namespace tspec {

// `project` may be null.
std::map<std::string, Profile> read_profiles(Context& context, const Unit* project);

}  // namespace tspec

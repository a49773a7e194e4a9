// How hard properties are tried: the three built-in profiles, and the project's own.
#pragma once

#include "compiler/context.hpp"

namespace tspec {

// `project` may be null.
std::map<std::string, Profile> read_profiles(Context& context, const Unit* project);

}  // namespace tspec

// The programs and files outside the root that stored mutation results rest on.
#pragma once

#include <set>
#include <string>

#include "tools/mutation/outside_use.hpp"

namespace tspec::mutation {

// A part of the machine is an absolute path; a name, for the program that PATH gives it; or $NAME,
// for a variable.
std::set<std::string> machine_parts_in(const OutsideUse& use);
// Among them is one that stands for every program on PATH.
std::set<std::string> machine_parts_if_unobserved();

// Text that differs whenever the part does.
std::string state_of_machine_part(const std::string& part, const std::string& root);

}  // namespace tspec::mutation

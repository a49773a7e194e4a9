// A test's steps with their values filled in, as far as they are known before it runs.
#pragma once

#include <string>

#include "runtime/plan/plan.hpp"
#include "runtime/values/evaluation_context.hpp"

namespace tspec {

// A line for each step, as `tspec plan` shows it.
std::string describe_steps(const Test& test, const World& world, const MachineCode& code);

// A hash (16 hex digits) of what the test runs: its commands, their input, environment and
// directory, and its parameters. It is the same in any checkout.
std::string hash_of(const Test& test, const World& world, const MachineCode& code);

}  // namespace tspec

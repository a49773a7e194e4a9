// A digest of a test's whole definition: its steps, their values, the functions that they call, and
// its services and subjects. Comments and source locations do not affect it.
#pragma once

#include <string>
#include <vector>

#include "compiler/program.hpp"
#include "runtime/values/evaluation_context.hpp"

namespace tspec {

// Independent of the paths of the root and of `local_folders`.
std::string definition_of(const Program& program, const Test& test, const World& world,
                          const std::vector<std::string>& local_folders = {});

}  // namespace tspec

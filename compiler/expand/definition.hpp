// A digest of everything that is written about a test, wherever it stands: its steps, their values,
// the functions that they call, and its services and subjects. Comments and places do not count.
#pragma once

#include <string>
#include <vector>

#include "compiler/program.hpp"
#include "runtime/values/situation.hpp"

namespace tspec {

// Where the root lies does not count, nor where the `local_folders` do.
std::string definition_of(const Program& program, const Test& test, const World& world,
                          const std::vector<std::string>& local_folders = {});

}  // namespace tspec

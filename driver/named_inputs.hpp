// Finds the files that tests name as their input, without running them.
#pragma once

#include <map>
#include <string>

#include "driver/workspace.hpp"

namespace tspec {

// By canonical path, a test that reads the file and where. A file that only lies in a folder which
// a test copies or names is no input, nor is one that a check only expects.
using NamedInputs = std::map<std::string, std::string>;

NamedInputs named_inputs(const Workspace& workspace, const Plan& plan);

}  // namespace tspec

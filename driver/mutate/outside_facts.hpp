// The state outside the root that tests read. A change to it invalidates stored mutation results.
#pragma once

#include <map>
#include <string>

#include "compiler/program.hpp"

namespace tspec {

// Current values, keyed by query: "env CASES", "today ", "file /etc/cases".
std::map<std::string, std::string> outside_facts(const Program& program,
                                                 const Declaration& declaration,
                                                 const std::string& root);

}  // namespace tspec

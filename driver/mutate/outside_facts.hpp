// What tests take from outside the root, which stored results of mutants depend on too.
#pragma once

#include <map>
#include <string>

#include "compiler/program.hpp"

namespace tspec {

// Today's answers, by their questions: "env CASES", "today ", "file /etc/cases".
std::map<std::string, std::string> outside_facts(const Program& program,
                                                 const Declaration& declaration,
                                                 const std::string& root);

}  // namespace tspec

// Static analysis of what a test may read from outside its suite.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "compiler/program.hpp"

namespace tspec {

struct Dependencies {
  std::vector<const Step*> steps;          // with those of its example and its services
  std::set<const Step*> subject_settings;  // these are among the steps too

  // What its expressions use, directly or through functions and LETs.
  std::set<Builtin> builtins;
  std::set<std::string> variables;
  bool computes_variable_name = false;
  // The strings and the string parameters in expressions that read files. Any may be a path.
  std::set<std::string> paths;
  std::set<std::size_t> path_parameters;
};

Dependencies dependencies_of(const Program& program, const Declaration& declaration);

}  // namespace tspec

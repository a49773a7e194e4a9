// Groups procedures and routines that differ only in their literals, so that each group is
// compiled once.
#pragma once

#include <string>
#include <vector>

#include "compiler/program.hpp"

namespace tspec {

// What is to be compiled, together with all that it refers to.
struct Roots {
  std::vector<const Procedure*> procedures;
  std::vector<const Formula*> formulas;
};

template <typename Member>
struct Shape {
  std::string symbol;
  std::vector<const Member*> members;  // any of them stands for all
};

struct Shapes {
  std::vector<Shape<Procedure>> procedures;
  std::vector<Shape<Routine>> routines;
};

Shapes find_shapes(const Program& program, Roots roots);

}  // namespace tspec

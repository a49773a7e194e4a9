// Groups procedures and routines that differ only in their literals, so that each group is
// compiled once.
#pragma once

#include <string>
#include <vector>

#include "compiler/program.hpp"

namespace tspec {

// The entry points to compile. Everything that they refer to is compiled too.
struct Roots {
  std::vector<const Procedure*> procedures;
  std::vector<const Formula*> formulas;
};

template <typename Member>
struct Shape {
  std::string symbol;
  std::vector<const Member*> members;  // all share one generated function
};

struct Shapes {
  std::vector<Shape<Procedure>> procedures;
  std::vector<Shape<Routine>> routines;
};

Shapes find_shapes(const Program& program, Roots roots);

}  // namespace tspec

// Checks a SUBJECT block, which expressions call like a function.
#pragma once

#include <vector>

#include "compiler/context.hpp"

namespace tspec {

struct Subject {
  const Step* step = nullptr;  // null after an error
  const Type* result = kInvalid;
  std::vector<Type::Field> parameters;  // those that are declared
  std::vector<const Routine*> uses;
};

// Memoised: each block is lowered once.
const Subject& lower_subject(Context& context, const Unit& unit, const Layer& block);

}  // namespace tspec

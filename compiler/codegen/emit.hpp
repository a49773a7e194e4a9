// Emits LLVM IR: one function for each Shape.
#pragma once

#include <string>

#include "compiler/codegen/shapes.hpp"

namespace llvm {
class Module;
}

namespace tspec {

// The names under which generated code calls the runtime.
inline std::string symbol_of(Op op) { return "tspec.step." + std::string(name_of(op)); }
inline std::string symbol_of(Builtin builtin) {
  return "tspec.lib." + std::string(name_of(builtin));
}

void emit_procedures(const std::vector<Shape<Procedure>>& shapes, llvm::Module& module);
void emit_routines(const std::vector<Shape<Routine>>& shapes, llvm::Module& module);

// LLVM's O2 pipeline, for code that is about to run very many times.
void optimise(llvm::Module& module);

}  // namespace tspec

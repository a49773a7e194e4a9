// Compiles shapes to machine code with LLVM's ORC.
#pragma once

#include <memory>
#include <string>

#include "compiler/codegen/shapes.hpp"

namespace tspec {

// Owns the machine code. Throws std::runtime_error.
class Jit {
 public:
  Jit(const Program& program, const Shapes& shapes, const RuntimeEntries& runtime,
      bool optimises = false);
  ~Jit();

  const MachineCode& code() const { return code_; }

 private:
  struct Engine;
  std::unique_ptr<Engine> engine_;
  MachineCode code_;
};

// The IR that Jit would compile. It is the same on every machine.
std::string print_ir(const Shapes& shapes);

}  // namespace tspec

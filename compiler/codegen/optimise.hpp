// LLVM's O2 pipeline, for code that is about to run very many times.
#pragma once

namespace llvm {
class Module;
}

namespace tspec {

void optimise(llvm::Module& module);

}  // namespace tspec

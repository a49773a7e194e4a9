// A test's control flow: its steps in order, and where it goes when one says no.
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

#include "compiler/codegen/emit.hpp"

namespace tspec {
namespace {

class ProcedureEmitter {
 public:
  ProcedureEmitter(llvm::Module& module, const std::string& symbol)
      : module_(module), builder_(module.getContext()) {
    llvm::Type* pointer = builder_.getPtrTy();
    function_ = llvm::Function::Create(
        llvm::FunctionType::get(builder_.getVoidTy(), {pointer, pointer}, false),
        llvm::Function::ExternalLinkage, symbol, module);
    function_->setDoesNotThrow();
    function_->getArg(0)->setName("execution");
    function_->getArg(1)->setName("steps");
  }

  void emit(const std::vector<const Step*>& all) {
    builder_.SetInsertPoint(new_block("start"));
    llvm::BasicBlock* stop = new_block("stop");
    llvm::BasicBlock* finish = new_block("finish");
    std::vector<Call> steps;
    for (std::size_t index = 0; index < all.size(); ++index) {
      if (phase_of(all[index]->op) != Phase::Setting) steps.push_back({all[index]->op, index});
    }
    std::size_t i = 0;
    const auto phase_at = [&](std::size_t index) {
      return index < steps.size() ? phase_of(steps[index].op) : Phase::Finish;
    };
    for (; phase_at(i) < Phase::Stop; ++i) {
      const Phase phase = phase_at(i);
      llvm::Value* may_go_on = call(steps[i]);
      while (phase == Phase::Check && phase_at(i + 1) == Phase::Check) {
        ++i;
        may_go_on = builder_.CreateAnd(may_go_on, call(steps[i]), "all");
      }
      if (phase_at(i + 1) >= Phase::Stop) continue;
      llvm::BasicBlock* next = new_block(name_of(steps[i + 1].op), stop);
      builder_.CreateCondBr(may_go_on, next, phase == Phase::Prepare ? finish : stop);
      builder_.SetInsertPoint(next);
    }
    fall_into(stop);
    for (; phase_at(i) == Phase::Stop; ++i) call(steps[i]);
    fall_into(finish);
    for (; i < steps.size(); ++i) call(steps[i]);
    builder_.CreateRetVoid();
  }

 private:
  struct Call {
    Op op;
    std::size_t index;  // among the procedure's steps
  };

  llvm::BasicBlock* new_block(std::string_view name, llvm::BasicBlock* before = nullptr) {
    return llvm::BasicBlock::Create(module_.getContext(), name, function_, before);
  }

  void fall_into(llvm::BasicBlock* block) {
    builder_.CreateBr(block);
    builder_.SetInsertPoint(block);
  }

  llvm::Value* call(Call step) {
    llvm::Type* pointer = builder_.getPtrTy();
    const llvm::FunctionCallee entry =
        module_.getOrInsertFunction(symbol_of(step.op), builder_.getInt1Ty(), pointer, pointer);
    llvm::Value* literals = builder_.CreateLoad(
        pointer, builder_.CreateConstGEP1_64(pointer, function_->getArg(1), step.index));
    llvm::CallInst* result = builder_.CreateCall(entry, {function_->getArg(0), literals}, "ok");
    result->addRetAttr(llvm::Attribute::ZExt);
    return result;
  }

  llvm::Module& module_;
  llvm::IRBuilder<> builder_;
  llvm::Function* function_;
};

}  // namespace

void emit_procedures(const std::vector<Shape<Procedure>>& shapes, llvm::Module& module) {
  for (const auto& shape : shapes)
    ProcedureEmitter(module, shape.symbol).emit(shape.members[0]->steps);
}

}  // namespace tspec

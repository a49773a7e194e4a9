// A test's control flow: its steps in order, and where it goes when one says no.
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

#include <set>

#include "base/ranges.hpp"
#include "compiler/codegen/emit.hpp"

namespace tspec {
namespace {

// To compile a call takes about as long as to press a key, so a long dialogue gets a loop.
constexpr std::size_t kShortestLoop = 64;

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
      std::size_t count = 1;
      while (phase == Phase::Body && phase_at(i + count) == phase &&
             steps[i + count].index == steps[i].index + count)
        ++count;
      const bool is_long = count >= kShortestLoop;
      llvm::Value* may_go_on =
          is_long ? call_in_loop(std::span(steps).subspan(i, count)) : call(steps[i]);
      if (is_long) i += count - 1;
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

  // Calls each until one says no, by a table of their operations.
  llvm::Value* call_in_loop(std::span<const Call> steps) {
    const auto operations =
        mapped(steps, [](Call step) { return static_cast<std::uint8_t>(step.op); });
    llvm::Constant* values = llvm::ConstantDataArray::get(module_.getContext(), operations);
    auto* table = new llvm::GlobalVariable(module_, values->getType(), true,
                                           llvm::GlobalValue::PrivateLinkage, values, "operations");
    llvm::BasicBlock* before = builder_.GetInsertBlock();
    fall_into(new_block("loop"));
    llvm::BasicBlock* loop = builder_.GetInsertBlock();
    llvm::BasicBlock* join = new_block("called");
    llvm::BasicBlock* after = new_block("looped");
    llvm::PHINode* turn = builder_.CreatePHI(builder_.getInt64Ty(), 2, "turn");
    turn->addIncoming(builder_.getInt64(0), before);
    llvm::Value* index = builder_.CreateAdd(turn, builder_.getInt64(steps[0].index));
    llvm::SwitchInst* choice = builder_.CreateSwitch(
        builder_.CreateLoad(builder_.getInt8Ty(),
                            builder_.CreateGEP(builder_.getInt8Ty(), table, turn)),
        join);
    builder_.SetInsertPoint(join);
    llvm::PHINode* result = builder_.CreatePHI(builder_.getInt1Ty(), 0, "ok");
    result->addIncoming(builder_.getFalse(), loop);
    llvm::Value* next = builder_.CreateAdd(turn, builder_.getInt64(1));
    turn->addIncoming(next, join);
    builder_.CreateCondBr(
        builder_.CreateAnd(result, builder_.CreateICmpULT(next, builder_.getInt64(steps.size()))),
        loop, after);
    for (const std::uint8_t operation : std::set(operations.begin(), operations.end())) {
      builder_.SetInsertPoint(new_block(name_of(static_cast<Op>(operation)), join));
      choice->addCase(builder_.getInt8(operation), builder_.GetInsertBlock());
      result->addIncoming(call(static_cast<Op>(operation), index), builder_.GetInsertBlock());
      builder_.CreateBr(join);
    }
    builder_.SetInsertPoint(after);
    return result;
  }

  llvm::Value* call(Call step) { return call(step.op, builder_.getInt64(step.index)); }

  llvm::Value* call(Op op, llvm::Value* index) {
    llvm::Type* pointer = builder_.getPtrTy();
    const llvm::FunctionCallee entry =
        module_.getOrInsertFunction(symbol_of(op), builder_.getInt1Ty(), pointer, pointer);
    llvm::Value* literals =
        builder_.CreateLoad(pointer, builder_.CreateGEP(pointer, function_->getArg(1), index));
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

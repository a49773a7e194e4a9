// Expressions and functions. Every value is an i64, as in the runtime's Slot.
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Intrinsics.h>
#include <llvm/IR/Module.h>

#include <array>
#include <map>
#include <stdexcept>

#include "base/ranges.hpp"
#include "compiler/codegen/emit.hpp"

namespace tspec {
namespace {

using llvm::BasicBlock;
using llvm::Value;
using Functions = std::map<std::int64_t, llvm::Function*>;

constexpr unsigned kMostBuiltinArguments = 5;

class RoutineEmitter {
 public:
  RoutineEmitter(llvm::Function& function, const Functions& functions)
      : function_(function),
        functions_(functions),
        builder_(function.getContext()),
        slot_(builder_.getInt64Ty()) {}

  void emit(const Routine& routine) {
    builder_.SetInsertPoint(new_block("start"));
    arguments_ = builder_.CreateAlloca(llvm::ArrayType::get(slot_, kMostBuiltinArguments), nullptr,
                                       "arguments");
    locals_.resize(routine.locals);
    for (unsigned i = 0; i < routine.parameters; ++i) locals_[i] = function_.getArg(2 + i);
    if (!routine.function_name.empty()) builtin(Builtin::enter, {});
    builder_.CreateRet(value(routine.body));
  }

 private:
  Value* value(const Node& node) {
    using Kind = Node::Kind;
    switch (node.kind) {
      case Kind::Constant: return load(function_.getArg(1), number(node.number));
      case Kind::Immediate: return number(node.number);
      case Kind::Local: return locals_[node.number];
      case Kind::Bind:
        locals_[node.number] = value(node.children[0]);
        return value(node.children[1]);
      case Kind::Choose: return choose(node);
      case Kind::Loop: return loop(node);
      case Kind::While: return repeat_while(node);
      case Kind::Switch: return select(node);
      case Kind::Retry: return retry(node);
      case Kind::Restart: return restart(node);
      case Kind::Foreign: return call_foreign(node);
      default: break;
    }
    auto operands = mapped(node.children, [&](const Node& child) { return value(child); });
    const auto arithmetic = static_cast<Arithmetic>(node.number);
    switch (node.kind) {
      case Kind::Builtin: return builtin(static_cast<Builtin>(node.number), operands);
      case Kind::Call: return call(node.number, std::move(operands));
      case Kind::IntMath: return int_math(arithmetic, operands[0], operands[1]);
      case Kind::FloatMath: return builder_.CreateBitCast(float_math(arithmetic, operands), slot_);
      case Kind::IntToFloat:
        return builder_.CreateBitCast(builder_.CreateSIToFP(operands[0], builder_.getDoubleTy()),
                                      slot_);
      case Kind::Field: return load(items_of(operands[0]), number(node.number));
      case Kind::MakeList: return make_list(operands);
      case Kind::Length: return size_of(operands[0]);
      case Kind::Item: return item(operands[0], operands[1]);
      default: return builder_.CreateZExt(compare(node, operands[0], operands[1]), slot_);
    }
  }

  Value* number(std::int64_t amount) { return builder_.getInt64(amount); }
  Value* real(Value* bits) { return builder_.CreateBitCast(bits, builder_.getDoubleTy()); }
  Value* pointer(Value* bits) { return builder_.CreateIntToPtr(bits, builder_.getPtrTy()); }
  Value* load(Value* base, Value* index) {
    return builder_.CreateLoad(slot_, builder_.CreateGEP(slot_, base, index));
  }
  Value* size_of(Value* list) { return builder_.CreateLoad(slot_, pointer(list), "size"); }
  Value* items_of(Value* list) { return pointer(load(pointer(list), number(1))); }
  BasicBlock* new_block(const char* name) {
    return BasicBlock::Create(function_.getContext(), name, &function_);
  }

  Value* builtin(Builtin which, const std::vector<Value*>& operands) {
    if (operands.size() > kMostBuiltinArguments)
      throw std::logic_error("a builtin has more arguments than there is room for");
    for (std::size_t i = 0; i < operands.size(); ++i) {
      builder_.CreateStore(operands[i], builder_.CreateConstGEP1_64(slot_, arguments_, i));
    }
    const auto entry = function_.getParent()->getOrInsertFunction(
        symbol_of(which), slot_, builder_.getPtrTy(), builder_.getPtrTy());
    return builder_.CreateCall(entry, {function_.getArg(0), arguments_});
  }

  // The first operand is the callee's Formula, which starts with the address of its constants.
  Value* call(std::int64_t callee, std::vector<Value*> operands) {
    operands[0] = builder_.CreateLoad(builder_.getPtrTy(), pointer(operands[0]), "constants");
    operands.insert(operands.begin(), function_.getArg(0));
    return builder_.CreateCall(functions_.at(callee), operands);
  }

  void fault_if(Value* condition, Fault fault, Value* first, Value* second) {
    BasicBlock* faulty = new_block("fault");
    BasicBlock* sound = new_block("sound");
    builder_.CreateCondBr(condition, faulty, sound);
    builder_.SetInsertPoint(faulty);
    builtin(Builtin::fault, {number(static_cast<int>(fault)), first, second});
    builder_.CreateUnreachable();
    builder_.SetInsertPoint(sound);
  }

  // Each child after the first gives the result in its own block.
  Value* join_branches(const Node& node, const std::vector<BasicBlock*>& branches) {
    BasicBlock* joined = new_block("joined");
    llvm::PHINode* result = llvm::PHINode::Create(slot_, branches.size(), "chosen", joined);
    for (std::size_t i = 0; i < branches.size(); ++i) {
      builder_.SetInsertPoint(branches[i]);
      Value* chosen = value(node.children[i + 1]);
      result->addIncoming(chosen, builder_.GetInsertBlock());
      builder_.CreateBr(joined);
    }
    builder_.SetInsertPoint(joined);
    return result;
  }

  Value* choose(const Node& node) {
    Value* condition = builder_.CreateIsNotNull(value(node.children[0]));
    const std::vector branches = {new_block("yes"), new_block("no")};
    builder_.CreateCondBr(condition, branches[0], branches[1]);
    return join_branches(node, branches);
  }

  Value* select(const Node& node) {
    Value* which = value(node.children[0]);
    std::vector<BasicBlock*> branches(node.children.size() - 1);
    for (BasicBlock*& branch : branches) branch = new_block("alternative");
    llvm::SwitchInst* jump = builder_.CreateSwitch(which, branches[0]);
    for (std::size_t i = 1; i < branches.size(); ++i)
      jump->addCase(builder_.getInt64(i), branches[i]);
    return join_branches(node, branches);
  }

  Value* retry(const Node& node) {
    BasicBlock* outer = std::exchange(retry_, new_block("try"));
    builder_.CreateBr(retry_);
    builder_.SetInsertPoint(retry_);
    Value* result = value(node.children[0]);
    retry_ = outer;
    return result;
  }

  Value* restart(const Node& node) {
    value(node.children[0]);
    builder_.CreateBr(retry_);
    builder_.SetInsertPoint(new_block("never"));
    return number(0);
  }

  Value* repeat_while(const Node& node) {
    BasicBlock* head = new_block("while");
    BasicBlock* body = new_block("again");
    BasicBlock* done = new_block("done");
    builder_.CreateBr(head);
    builder_.SetInsertPoint(head);
    builder_.CreateCondBr(builder_.CreateIsNotNull(value(node.children[0])), body, done);
    builder_.SetInsertPoint(body);
    value(node.children[1]);
    builder_.CreateBr(head);
    builder_.SetInsertPoint(done);
    return value(node.children[2]);
  }

  llvm::Type* in_c(const Node& type) {
    switch (static_cast<CType>(type.number)) {
      case CType::Int: return builder_.getInt32Ty();
      case CType::Double: return builder_.getDoubleTy();
      case CType::Bool: return builder_.getInt8Ty();
      default: return slot_;
    }
  }

  // In place of constants it is given the function's address, then the arguments.
  Value* call_foreign(const Node& node) {
    std::vector<llvm::Type*> types;
    std::vector<Value*> arguments;
    for (std::size_t i = 1; i < node.children.size(); ++i) {
      // A bool goes as an int, which is how C compilers expect to find it in a register.
      types.push_back(node.children[i].number == static_cast<int>(CType::Bool)
                          ? builder_.getInt32Ty()
                          : in_c(node.children[i]));
      arguments.push_back(builder_.CreateTruncOrBitCast(
          load(function_.getArg(1), builder_.getInt64(i)), types.back()));
    }
    Value* result =
        builder_.CreateCall(llvm::FunctionType::get(in_c(node.children[0]), types, false),
                            pointer(load(function_.getArg(1), number(0))), arguments);
    if (result->getType()->isIntegerTy(8))
      return builder_.CreateZExt(builder_.CreateIsNotNull(result), slot_);
    return builder_.CreateSExtOrBitCast(result, slot_);
  }

  Value* loop(const Node& node) {
    Value* list = value(node.children[0]);
    Value* size = size_of(list);
    BasicBlock* before = builder_.GetInsertBlock();
    BasicBlock* head = new_block("loop");
    BasicBlock* body = new_block("item");
    BasicBlock* done = new_block("done");
    builder_.CreateBr(head);
    builder_.SetInsertPoint(head);
    llvm::PHINode* index = builder_.CreatePHI(slot_, 2, "index");
    index->addIncoming(number(0), before);
    builder_.CreateCondBr(builder_.CreateICmpSLT(index, size), body, done);
    builder_.SetInsertPoint(body);
    builtin(Builtin::enter, {});
    locals_[node.number] = load(items_of(list), index);
    value(node.children[1]);
    index->addIncoming(builder_.CreateAdd(index, number(1)), builder_.GetInsertBlock());
    builder_.CreateBr(head);
    builder_.SetInsertPoint(done);
    return value(node.children[2]);
  }

  Value* make_list(const std::vector<Value*>& values) {
    Value* list = builtin(Builtin::unfilled_list, {builder_.getInt64(values.size())});
    Value* items = items_of(list);
    for (std::size_t i = 0; i < values.size(); ++i) {
      builder_.CreateStore(values[i], builder_.CreateConstGEP1_64(slot_, items, i));
    }
    return list;
  }

  Value* item(Value* list, Value* index) {
    Value* size = size_of(list);
    Value* position =
        builder_.CreateSelect(builder_.CreateIsNeg(index), builder_.CreateAdd(index, size), index);
    fault_if(builder_.CreateICmpUGE(position, size), Fault::BadIndex, index, size);
    return load(items_of(list), position);
  }

  Value* int_math(Arithmetic arithmetic, Value* left, Value* right) {
    if (arithmetic >= Arithmetic::Divide) return int_division(arithmetic, left, right);
    constexpr std::array kChecked = {llvm::Intrinsic::sadd_with_overflow,
                                     llvm::Intrinsic::ssub_with_overflow,
                                     llvm::Intrinsic::smul_with_overflow};
    Value* both = builder_.CreateBinaryIntrinsic(kChecked.at(static_cast<std::size_t>(arithmetic)),
                                                 left, right);
    Value* result = builder_.CreateExtractValue(both, 0);
    fault_if(builder_.CreateExtractValue(both, 1), Fault::Overflow, left, right);
    return result;
  }

  // Rounds down, as Python does. The processor traps on the least number divided by -1.
  Value* int_division(Arithmetic arithmetic, Value* left, Value* right) {
    fault_if(builder_.CreateIsNull(right), Fault::DivisionByZero, left, right);
    Value* overflows = builder_.CreateAnd(builder_.CreateICmpEQ(left, number(INT64_MIN)),
                                          builder_.CreateICmpEQ(right, number(-1)));
    if (arithmetic == Arithmetic::Divide) fault_if(overflows, Fault::Overflow, left, right);
    Value* divisor = builder_.CreateSelect(overflows, number(1), right);
    Value* rest = builder_.CreateSRem(left, divisor);
    Value* went_up = builder_.CreateAnd(builder_.CreateIsNotNull(rest),
                                        builder_.CreateIsNeg(builder_.CreateXor(rest, divisor)));
    if (arithmetic == Arithmetic::Modulo)
      return builder_.CreateSelect(went_up, builder_.CreateAdd(rest, divisor), rest);
    return builder_.CreateSub(builder_.CreateSDiv(left, divisor),
                              builder_.CreateZExt(went_up, slot_));
  }

  Value* float_math(Arithmetic arithmetic, const std::vector<Value*>& operands) {
    Value* left = real(operands[0]);
    if (arithmetic == Arithmetic::Negate) return builder_.CreateFNeg(left);
    Value* right = real(operands[1]);
    if (arithmetic == Arithmetic::Divide) {
      fault_if(builder_.CreateFCmpOEQ(right, real(number(0))), Fault::DivisionByZero, operands[0],
               operands[1]);
    }
    constexpr std::array kOperations = {llvm::Instruction::FAdd, llvm::Instruction::FSub,
                                        llvm::Instruction::FMul, llvm::Instruction::FDiv};
    return builder_.CreateBinOp(kOperations.at(static_cast<std::size_t>(arithmetic)), left, right);
  }

  Value* compare(const Node& node, Value* left, Value* right) {
    using enum llvm::CmpInst::Predicate;
    constexpr std::array kOfInts = {ICMP_EQ, ICMP_NE, ICMP_SLT, ICMP_SLE, ICMP_SGT, ICMP_SGE};
    constexpr std::array kOfFloats = {FCMP_OEQ, FCMP_UNE, FCMP_OLT, FCMP_OLE, FCMP_OGT, FCMP_OGE};
    if (node.kind == Node::Kind::IntCompare)
      return builder_.CreateICmp(kOfInts.at(node.number), left, right);
    Value* first = real(left);
    return builder_.CreateFCmp(kOfFloats.at(node.number), first, real(right));
  }

  llvm::Function& function_;
  const Functions& functions_;
  llvm::IRBuilder<> builder_;
  llvm::Type* slot_;
  Value* arguments_ = nullptr;
  BasicBlock* retry_ = nullptr;
  std::vector<Value*> locals_;
};

llvm::Function* declare(const Shape<Routine>& shape, llvm::Module& module) {
  llvm::Type* slot = llvm::Type::getInt64Ty(module.getContext());
  std::vector<llvm::Type*> parameters(2, llvm::PointerType::getUnqual(module.getContext()));
  parameters.insert(parameters.end(), shape.members[0]->parameters, slot);
  auto* function = llvm::Function::Create(llvm::FunctionType::get(slot, parameters, false),
                                          llvm::Function::ExternalLinkage, shape.symbol, module);
  function->setDoesNotThrow();
  function->getArg(0)->setName("evaluator");
  function->getArg(1)->setName("constants");
  return function;
}

}  // namespace

void emit_routines(const std::vector<Shape<Routine>>& shapes, llvm::Module& module) {
  Functions functions;
  const auto id_of = [](const Shape<Routine>& shape) {
    return static_cast<std::int64_t>(shape.members[0]->formula.id);
  };
  for (const auto& shape : shapes) functions[id_of(shape)] = declare(shape, module);
  for (const auto& shape : shapes)
    RoutineEmitter(*functions[id_of(shape)], functions).emit(*shape.members[0]);
}

}  // namespace tspec

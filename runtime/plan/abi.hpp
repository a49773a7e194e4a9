// The C ABI between generated code and the runtime.
#pragma once

#include <span>
#include <string_view>

#include "runtime/plan/type.hpp"

namespace tspec {

class Evaluator;
class Execution;
struct Step;

// What is generated: a test's control flow, and an expression.
using ProcedureCode = void (*)(Execution*, const Step* const* steps);
using FormulaCode = Slot (*)(Evaluator*, const Slot* constants);

// What it calls. A step returns whether the test may go on. A library function that fails does
// not return to its caller.
using OperationEntry = bool (*)(Execution*, const Step*);
using LibraryEntry = Slot (*)(Evaluator*, const Slot* arguments);

enum class Op {
#define SETTING(name, ...) name,
#define OPERATION SETTING
#include "runtime/plan/operations.def"
};

// Where control goes when a step returns false:
enum class Phase {
  Setting,  // is not compiled
  Prepare,  // to Finish
  Body,     // to Stop
  Check,    // to Stop, after the checks beside it
  Stop,     // on
  Finish,   // on
};

enum class Builtin {
#define FACT(symbol, ...) symbol,
#define FUNCTION(symbol, ...) symbol,
#define INTERNAL(symbol) symbol,
#include "runtime/plan/library.def"
#undef FACT
#undef FUNCTION
#undef INTERNAL
};

// What generated code detects by itself.
enum class Fault { Overflow, DivisionByZero, BadIndex };

inline bool is_generator(Builtin builtin) {
  return builtin >= Builtin::any_bool && builtin <= Builtin::permutation;
}

// The types of a NATIVE function, written as a string: the result's, then each parameter's.
enum class CType : char { Int = 'i', Long = 'l', Double = 'd', Bool = 'b', String = 's' };
inline constexpr std::size_t kMostNativeParameters = 16;

std::string_view name_of(Op op);
std::string_view name_of(Builtin builtin);
Phase phase_of(Op op);

// The runtime's side, indexed by Op and by Builtin. A setting has no entry.
struct RuntimeEntries {
  std::span<const OperationEntry> operations;
  std::span<const LibraryEntry> library;
};

}  // namespace tspec

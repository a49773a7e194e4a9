// The C ABI between generated code and the runtime.
#pragma once

#include <span>
#include <string_view>

#include "runtime/plan/type.hpp"

namespace tspec {

class Evaluator;
class Execution;
struct Step;

// Signatures of generated functions: a test's control flow, and an expression.
using ProcedureCode = void (*)(Execution*, const Step* const* steps);
using FormulaCode = Slot (*)(Evaluator*, const Slot* constants);

// Signatures of the runtime functions that generated code calls. An operation returns whether the
// test may go on. A library function that fails does not return.
using OperationEntry = bool (*)(Execution*, const Step*);
using LibraryEntry = Slot (*)(Evaluator*, const Slot* arguments);

enum class Op {
#define SETTING(name, ...) name,
#define OPERATION SETTING
#include "runtime/plan/operations.def"
};

// Where control goes when a step returns false:
enum class Phase {
  Setting,  // no code is generated
  Prepare,  // jumps to Finish
  Body,     // jumps to Stop
  Check,    // jumps to Stop, after the adjacent checks have run
  Stop,     // continues
  Finish,   // continues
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

// Runtime errors that generated code detects itself.
enum class Fault { Overflow, DivisionByZero, BadIndex };

inline bool is_generator(Builtin builtin) {
  return builtin >= Builtin::any_bool && builtin <= Builtin::permutation;
}

// The types of a NATIVE function, written as a string: the result's, then each parameter's.
// A Buffer is followed by a Long for its size.
enum class CType : char {
  Int = 'i',
  Long = 'l',
  Double = 'd',
  Bool = 'b',
  String = 's',
  Buffer = 'u'
};
inline constexpr std::size_t kMostNativeParameters = 16;

std::string_view name_of(Op op);
std::string_view name_of(Builtin builtin);
Phase phase_of(Op op);

// The runtime's function tables, indexed by Op and by Builtin. A setting has no entry.
struct RuntimeEntries {
  std::span<const OperationEntry> operations;
  std::span<const LibraryEntry> library;
};

}  // namespace tspec

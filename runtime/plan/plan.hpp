// The execution plan: what the compiler hands to the runtime.
#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/source.hpp"
#include "runtime/plan/abi.hpp"
#include "runtime/plan/identity.hpp"
#include "runtime/plan/quantity.hpp"
#include "runtime/plan/saving_marks.hpp"
#include "runtime/plan/type.hpp"

namespace tspec {

// Moments in a test's life, in order. A value can be used from its stage on.
using Stage = int;
inline constexpr Stage kConstant = 0;
inline constexpr Stage kTestKnown = 1;
inline constexpr Stage kFirstDimension = 2;  // and one more for each TABLE, EACH and MATRIX
inline constexpr Stage kExpanded = kFirstDimension + kMaxNesting;
inline constexpr Stage kStarted = kExpanded + 1;
inline constexpr Stage kServicesUp = kStarted + 1;
inline constexpr Stage kBackgroundsUp = kServicesUp + 1;
inline constexpr Stage kFirstResult = kBackgroundsUp + 1;  // and one more for each THEN
inline constexpr Stage kEnding = 1 << 30;

// Bit set of what a test must provide for an expression to have a value.
using Needs = unsigned;
inline constexpr Needs kNeedsBefore = 1;
inline constexpr Needs kNeedsProgram = 2;
inline constexpr Needs kNeedsStreams = 4;
inline constexpr Needs kNeedsExitCode = 8;
inline constexpr Needs kNeedsMemory = 16;
inline constexpr Needs kNeedsCapture = 32;
inline constexpr Needs kNeedsTest = 64;
inline constexpr Needs kNeedsProcess = 128;  // a RUN or SERVE subject
inline constexpr Needs kNeedsNative = 256;
inline constexpr Needs kNeedsSubject = kNeedsProcess | kNeedsNative;
inline constexpr Needs kReadsSubjectCode = 512;
inline constexpr Needs kNeedsOutput = 1024;
inline constexpr Needs kNeedsScreen = 2048;

// A compiled expression. Those that differ only in their constants share machine code.
struct Formula {
  const Slot* constants = nullptr;  // must be first: generated code reads it at offset 0
  std::size_t id = 0;
  const Type* type = nullptr;
  Span span;
  Stage stage = kConstant;
  Needs needs = 0;
  SavingMarks named_marks = 0;  // in it, or in the LETs and functions that it uses
  std::size_t draws = 0;        // how many of a property's variables must have been drawn
};

// How a value is quoted or escaped when it is inserted, to prevent injection.
enum class Insertion {
  Plain,
  ShellWord,
  InSingleQuotes,
  InDoubleQuotes,
  RegexAtom,
};

// One part of a Template: literal text, optionally followed by a value.
struct Piece {
  std::string text;
  const Formula* value = nullptr;
  Insertion insertion = Insertion::Plain;
};

struct Template {
  std::vector<Piece> pieces;
  TextForm form = TextForm::Any;
  // For each shell command that consists only of placeholders, their formulas.
  std::vector<std::vector<const Formula*>> commands_of_values;

  Stage stage() const;
  Needs needs() const;
  // The text with values as {{name}}.
  std::string outline() const;
};

enum class Stream { Both, Out, Err };

// operations.hpp has a type for each kind of step.
struct Step {
  virtual ~Step() = default;

  Op op{};
  Span span;  // its directive; without a file if it is implied

  // The directive's keyword, as written.
  std::string_view keyword() const;
};

// The latest stage whose values such a step may use: see operations.def.
Stage latest_stage_of(Op op);

// What one NAME or SERVICE block does, with all its defaults.
struct Procedure {
  std::size_t id = 0;
  std::string name;
  std::string_view suite;
  const SourceFile* suite_file = nullptr;  // differs from `span.file` under EXTENDS
  std::string_view folder;                 // HERE
  Span span;
  std::vector<const Step*> steps;  // in the order in which they run
};

struct Traits;
struct World;

// A procedure with the values of one table row or matrix cell.
struct Test {
  TestIdentity identity;
  const Procedure* procedure = nullptr;
  std::vector<Slot> parameters;
  std::size_t position = 0;              // among all tests, selected or not
  std::shared_ptr<const Traits> traits;  // once it is in a Plan
};

// Machine code by id; null for what was not selected.
struct MachineCode {
  std::vector<ProcedureCode> procedures;
  std::vector<FormulaCode> formulas;
};

struct Plan {
  std::vector<const Test*> tests;
  MachineCode code;
  const World* world = nullptr;

  // The services that its tests may start, by id.
  std::map<std::size_t, const Procedure*> services() const;
};

}  // namespace tspec

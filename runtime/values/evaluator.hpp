// Calls the code that was generated for expressions, and turns templates into text.
#pragma once

#include <chrono>
#include <csetjmp>
#include <exception>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "runtime/plan/arena.hpp"
#include "runtime/plan/plan.hpp"
#include "runtime/values/situation.hpp"

namespace tspec {

// One operand of an ASSERT, as it was evaluated.
struct Observation {
  std::string_view source;
  Slot value;
  const Type* type;
};

class Evaluator {
 public:
  static constexpr std::chrono::seconds kTimeLimit{10};

  Evaluator(const World& run, const MachineCode& code, const Test& current, Situation& now,
            Arena& values);

  const World& world;
  const Test& test;
  Situation& situation;
  Arena& arena;
  std::vector<Observation> observations;

  // These throw EvaluationError.
  Slot evaluate(const Formula& formula);
  bool holds(const Formula& formula) { return evaluate(formula) != 0; }
  std::string render(const Template& text);
  // With every value as it is, whatever the template is for.
  std::string render_plain(const Template& text);
  std::string render(const Piece& piece);

  // A LET is evaluated when it is first used, and kept until what it depends on may have changed.
  Slot remembered(const Formula& formula);
  void forget(Stage from = kConstant);

  // For the library: throws if the stack or the time is used up.
  void check_limits();
  // For the library: leaves the generated code, so that evaluate() throws `error`.
  void set_fault(std::exception_ptr error) { fault_ = std::move(error); }
  [[noreturn]] void unwind();

 private:
  bool call(const Formula& formula, Slot& result);

  const MachineCode& code_;
  std::map<std::pair<Stage, std::size_t>, Slot> memory_;
  std::jmp_buf* landing_ = nullptr;
  std::exception_ptr fault_;
  const char* stack_start_ = nullptr;
  std::chrono::steady_clock::time_point deadline_;
  unsigned ticks_ = 0;
};

std::span<const LibraryEntry> library_entries();

// `text` as one word for a POSIX shell.
std::string quote_for_shell(std::string_view text);

}  // namespace tspec

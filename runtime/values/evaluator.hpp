// Calls the code that was generated for expressions, and turns templates into text.
#pragma once

#include <chrono>
#include <csetjmp>
#include <exception>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "runtime/plan/arena.hpp"
#include "runtime/plan/plan.hpp"
#include "runtime/values/characters.hpp"
#include "runtime/values/evaluation_context.hpp"
#include "runtime/values/last_result.hpp"
#include "runtime/values/near_misses.hpp"

namespace tspec {

class Choices;

// One operand of an ASSERT, as it was evaluated.
struct Observation {
  std::string_view source;
  Slot value;
  const Type* type;
};

class Evaluator {
 public:
  static constexpr std::chrono::seconds kTimeLimit{10};

  Evaluator(const World& run, const MachineCode& code, const Test& current, EvaluationContext& now,
            Arena& values);

  const World& world;
  const Test& test;
  EvaluationContext* context;
  Arena& arena;
  std::vector<Observation> observations;
  CharacterIndex characters;   // of the strings of the current evaluation
  Choices* choices = nullptr;  // what generators draw from
  std::vector<Slot> drawn;     // a property's variables so far
  std::span<const Slot> subject_arguments;
  std::size_t file_reads = 0;           // grows whenever a value is taken from the disk
  bool has_colour_hidden_text = false;  // a search would have found it but for colour codes
  std::optional<MissCause> near_miss;   // of one that has changed a result
  LastResult text_without_colour;
  NearMisses near_misses;  // of the formula that is being evaluated

  // These throw EvaluationError.
  Slot evaluate(const Formula& formula);
  bool holds(const Formula& formula) { return evaluate(formula) != 0; }
  std::string render(const Template& text);
  // Renders without any shell or regex escaping.
  std::string render_plain(const Template& text);
  std::string render(const Piece& piece);

  // Memoises a LET: it is evaluated on first use, and kept until its inputs may have changed. One
  // that calls a subject is kept for the whole example or action.
  Slot remembered(const Formula& formula);
  void forget(Stage from = kConstant);

  // From now on, values are freed after each example, except those that are the same in all.
  void start_examples();
  bool runs_examples() const { return runs_examples_; }
  void next_example();
  // Keeps the first so many variables.
  void next_action(std::size_t variables);

  // Resets the limits, for traversing a value outside any evaluation.
  void restart_limits();
  // Extends the deadline, so that time spent in a SUBJECT does not count.
  void allow_more_time(std::chrono::nanoseconds time) {
    if (deadline_) *deadline_ += time;
  }
  // For the library: throws if the stack or the time is used up.
  void check_limits() {
    if (static_cast<const char*>(__builtin_frame_address(0)) < stack_end_ ||
        ++ticks_ % kTicksPerLook == 0)
      look_at_limits();
  }
  // For the library: store an error, then longjmp out of generated code so evaluate() throws it.
  void set_fault(std::exception_ptr error) { fault_ = std::move(error); }
  [[noreturn]] void unwind();

 private:
  static constexpr unsigned kTicksPerLook = 32;

  bool call(const Formula& formula, Slot& result);
  bool rests_on_near_miss(const Formula& formula, Slot result);
  void refuse_marked_operand(const std::string& before, const Piece& piece, std::string_view after);
  Slot evaluate_to_last(const Formula& formula);
  void look_at_limits();

  const MachineCode& code_;
  std::map<std::pair<Stage, std::size_t>, Slot> memory_;
  std::map<std::size_t, Slot> answers_;
  std::set<std::size_t> file_readers_;  // LETs that are the same in all examples until one runs
  bool files_may_differ_ = false;       // this example has run something
  std::jmp_buf* landing_ = nullptr;
  std::exception_ptr fault_;
  Arena lasting_;
  bool runs_examples_ = false;
  bool is_lasting_ = false;  // `arena` and `lasting_` are swapped
  const char* stack_end_ = nullptr;
  // Set lazily, because most evaluations end before the first clock check.
  std::optional<std::chrono::steady_clock::time_point> deadline_;
  unsigned ticks_ = 0;
};

std::span<const LibraryEntry> library_entries();

// `text` as one word for a POSIX shell.
std::string quote_for_shell(std::string_view text);

// Observes the parts of two unequal values that hold their first difference, such as `a[737]` and
// `b[737]`. Does nothing for values that are short enough to compare by eye.
void observe_difference(Evaluator& evaluator, Observation left, Observation right);

}  // namespace tspec

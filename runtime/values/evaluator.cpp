#include "runtime/values/evaluator.hpp"

#include <fmt/core.h>
#include <sys/resource.h>

#include <algorithm>
#include <array>
#include <utility>

#include "base/strings.hpp"
#include "runtime/regex/regex.hpp"
#include "runtime/values/library.hpp"
#include "runtime/values/show.hpp"

namespace tspec {
namespace {

std::ptrdiff_t stack_allowance() {
  constexpr rlim_t kMost = 8 << 20;
  rlimit limit{kMost, kMost};
  getrlimit(RLIMIT_STACK, &limit);
  return static_cast<std::ptrdiff_t>(std::min(limit.rlim_cur, kMost) / 2);
}

// Generated code has no unwind tables, so an exception must stop here. Its frames hold nothing to
// destroy, so it is safe to jump over them.
template <Slot (*Function)(library::Call)>
Slot entry(Evaluator* evaluator, const Slot* arguments) {
  try {
    evaluator->check_limits();
    return Function({*evaluator, arguments});
  } catch (...) {
    evaluator->set_fault(std::current_exception());
  }
  evaluator->unwind();
}

constexpr auto kEntries = std::to_array<LibraryEntry>({
#define FACT(symbol, ...) &entry<library::symbol>,
#define FUNCTION(symbol, ...) &entry<library::symbol>,
#define INTERNAL(symbol) &entry<library::symbol>,
#include "runtime/plan/library.def"
#undef FACT
#undef FUNCTION
#undef INTERNAL
});

std::string shell_words(Evaluator& evaluator, Slot value, const Type& type) {
  if (!type.item) return quote_for_shell(show(evaluator, value, type));
  std::string words;
  for (const Slot item : as_list(value)) {
    if (!words.empty()) words += ' ';
    words += quote_for_shell(show(evaluator, item, *type.item));
    evaluator.arena.require_room(words.size());
  }
  return words;
}

}  // namespace

void EvaluationContext::unknown(std::string_view what) {
  throw EvaluationError(fmt::format("`{}` has no value at this point", what));
}

std::span<const LibraryEntry> library_entries() { return kEntries; }

// Always quoted: even a plain word could be a keyword, an assignment or a descriptor's number.
std::string quote_for_shell(std::string_view text) {
  return "'" + replace_all(text, "'", "'\\''") + "'";
}

Evaluator::Evaluator(const World& run, const MachineCode& code, const Test& current,
                     EvaluationContext& now, Arena& values)
    : world(run), test(current), context(&now), arena(values), code_(code) {}

bool Evaluator::call(const Formula& formula, Slot& result) {
  std::jmp_buf landing;
  landing_ = &landing;
  if (setjmp(landing) != 0) return false;
  result = code_.formulas[formula.id](this, formula.constants);
  return true;
}

// A condition does not if it comes out the same with each of those texts found.
bool Evaluator::rests_on_near_miss(const Formula& formula, Slot result) {
  if (near_misses.has_changed_value) return true;
  if (!near_misses.has_changed_answer) return false;
  if (!formula.type->is(Type::Kind::Bool)) return true;
  const std::size_t observed = observations.size();
  near_misses.counts_as_found = true;
  Slot otherwise = 0;
  const bool is_same = call(formula, otherwise) && otherwise == result;
  fault_ = nullptr;
  observations.resize(observed);
  return !is_same || near_misses.has_changed_value;
}

void Evaluator::unwind() { std::longjmp(*landing_, 1); }

Slot Evaluator::evaluate(const Formula& formula) {
  std::jmp_buf* const outer = landing_;
  if (!outer) {
    restart_limits();
    characters.clear();
  }
  // A generated value means its marks.
  NearMisses outer_misses = std::exchange(
      near_misses, NearMisses(runs_examples_ ? kAllSavingMarks : formula.named_marks));
  Slot result = 0;
  const bool has_value = call(formula, result);
  if (has_value && rests_on_near_miss(formula, result)) near_miss = near_misses.cause;
  near_misses = std::move(outer_misses);
  landing_ = outer;
  if (has_value) return result;
  try {
    std::rethrow_exception(std::exchange(fault_, nullptr));
  } catch (EvaluationError& error) {
    if (!error.span.file) error.span = formula.span;
    throw;
  } catch (const std::exception& other) {
    EvaluationError error(other.what());
    error.span = formula.span;
    throw error;
  }
}

Slot Evaluator::remembered(const Formula& formula) {
  if ((formula.needs & kNeedsSubject) && formula.stage < kFirstResult) {
    const auto known = answers_.find(formula.id);
    return known != answers_.end() ? known->second : answers_[formula.id] = evaluate(formula);
  }
  const auto stage_of_value = [&] {
    if (file_readers_.empty() || !file_readers_.contains(formula.id)) return formula.stage;
    ++file_reads;
    return files_may_differ_ ? std::max(formula.stage, kStarted) : formula.stage;
  };
  const Stage stage = stage_of_value();
  if (const auto known = memory_.find({stage, formula.id}); known != memory_.end())
    return known->second;
  if (!runs_examples_ || formula.stage >= kStarted)
    return memory_[{stage, formula.id}] = evaluate(formula);
  const std::size_t reads_before = file_reads;
  const Slot value =
      is_lasting_ || stage >= kStarted ? evaluate(formula) : evaluate_to_last(formula);
  if (file_reads != reads_before) file_readers_.insert(formula.id);
  return memory_[{stage_of_value(), formula.id}] = value;
}

Slot Evaluator::evaluate_to_last(const Formula& formula) {
  const auto change_places = [](Evaluator* self) {
    std::swap(self->arena, self->lasting_);
    self->is_lasting_ = !self->is_lasting_;
  };
  change_places(this);
  const std::unique_ptr<Evaluator, decltype(change_places)> change_back(this, change_places);
  return evaluate(formula);
}

void Evaluator::forget(Stage from) {
  files_may_differ_ |= from <= kStarted;
  if (runs_examples_) from = std::max(from, kStarted);
  memory_.erase(memory_.lower_bound({from, 0}), memory_.end());
}

void Evaluator::start_examples() {
  memory_.clear();
  runs_examples_ = true;
}

void Evaluator::next_example() {
  next_action(0);
  files_may_differ_ = false;
  arena.clear();
}

void Evaluator::next_action(std::size_t variables) {
  forget(kStarted);
  answers_.clear();
  drawn.resize(variables);
  observations.clear();
}

void Evaluator::restart_limits() {
  static const std::ptrdiff_t allowance = stack_allowance();
  stack_end_ = static_cast<const char*>(__builtin_frame_address(0)) - allowance;
  deadline_.reset();
  ticks_ = 0;
}

void Evaluator::look_at_limits() {
  if (static_cast<const char*>(__builtin_frame_address(0)) < stack_end_)
    throw EvaluationError("the recursion is too deep");
  const auto now = std::chrono::steady_clock::now();
  if (!deadline_) deadline_ = now + kTimeLimit;
  if (now > deadline_)
    throw EvaluationError(fmt::format("this took more than {} s to evaluate", kTimeLimit.count()));
}

std::string Evaluator::render(const Piece& piece) {
  if (!piece.value) return piece.text;
  const Type& type = *piece.value->type;
  const Slot value = evaluate(*piece.value);
  switch (piece.insertion) {
    case Insertion::ShellWord: return piece.text + shell_words(*this, value, type);
    case Insertion::InSingleQuotes: return piece.text + "'" + shell_words(*this, value, type) + "'";
    case Insertion::InDoubleQuotes: return piece.text + '"' + shell_words(*this, value, type) + '"';
    case Insertion::RegexAtom:
      return piece.text + "(?:" + escape_regex(show_plain(*this, value, type)) + ")";
    case Insertion::Plain: break;
  }
  return piece.text + show_plain(*this, value, type);
}

// Otherwise `test ! -e {{output}}` would hold whatever is there.
void Evaluator::refuse_marked_operand(const std::string& before, const Piece& piece,
                                      std::string_view after) {
  const Formula& value = *piece.value;
  const bool is_of_row = value.stage >= kFirstDimension && value.stage <= kExpanded;
  if (runs_examples_ || is_of_row || value.named_marks != 0 ||
      piece.insertion == Insertion::Plain || piece.insertion == Insertion::RegexAtom ||
      !is_marked_operand(before + piece.text, render(Piece{"", &value}), after))
    return;
  throw EvaluationError(
      fmt::format("{} has a line end or a byte order mark, which the command would take as part of "
                  "it; apply strip() to it in a LET, or save its file without the mark",
                  value.span.text()));
}

std::string Evaluator::render(const Template& text) {
  const auto is_empty = [&](const Formula* value) { return render(Piece{"", value}).empty(); };
  for (const auto& words : text.commands_of_values) {
    if (!std::ranges::all_of(words, is_empty)) continue;
    throw EvaluationError(std::string(words.back()->span.text()) +
                          " is empty, so there is no command to run");
  }
  std::string rendered;
  for (const Piece& piece : text.pieces) {
    const std::string part = render(piece);
    if (piece.value && has_marks_of_saving(part)) {
      const bool is_last = &piece == &text.pieces.back();
      refuse_marked_operand(rendered, piece, is_last ? "" : std::next(&piece)->text);
    }
    rendered += part;
    arena.require_room(rendered.size());
  }
  if (auto problem = form_problem(text.form, rendered)) throw EvaluationError(*problem);
  return rendered;
}

std::string Evaluator::render_plain(const Template& text) {
  Template plain = text;
  for (Piece& piece : plain.pieces) piece.insertion = Insertion::Plain;
  return render(plain);
}

}  // namespace tspec

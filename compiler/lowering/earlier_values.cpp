// A LET is evaluated where it is used, but reads as if it kept the value that it has where it
// stands. Wherever the two could differ, steps are added that compare them.
#include <algorithm>
#include <map>
#include <set>

#include "compiler/lowering/lowering.hpp"

namespace tspec {
namespace {

using enum Keyword;

// The place of a LET is the number of commands above it. A property's is above all its actions.
constexpr int kAboveActions = -1;

bool reads_state(const Node& node) {
  const auto builtin = static_cast<Builtin>(node.number);
  return (node.kind == Node::Kind::Builtin &&
          (builtin == Builtin::calls || std::ranges::count(kFileReaders, builtin) > 0)) ||
         std::ranges::any_of(node.children, reads_state);
}

bool is_evaluated_once(const Formula& formula) {
  return (formula.needs & kNeedsSubject) && formula.stage < kFirstResult;
}

// What a step learns about the commands that have run.
class Uses {
 public:
  // `is_earlier` tells whether a LET stands above one of those commands, and has a value there.
  explicit Uses(std::function<bool(const Routine&)> is_earlier)
      : is_earlier_(std::move(is_earlier)) {}

  void add(const Routine& routine) {
    if (!seen_.insert(&routine).second) return;
    if (routine.let && !is_evaluated_once(routine.formula) && is_earlier_(routine)) {
      Uses within([](const Routine&) { return false; });
      within.add(routine);
      if (within.has_other_source) lets.push_back(&routine);
      return;
    }
    has_other_source |= routine.formula.stage >= kFirstResult ||
                        (routine.formula.needs & kNeedsSubject) || reads_state(routine.body);
    if (routine.let && is_evaluated_once(routine.formula)) return;
    for (const Routine* used : routine.uses) add(*used);
  }

  std::vector<const Routine*> lets;  // the earlier ones that a command can change
  bool has_other_source = false;

 private:
  std::function<bool(const Routine&)> is_earlier_;
  std::set<const Routine*> seen_;
};

int place_of(const Directive& let, const Layer& block, const Layers& layers) {
  const auto holds_let = [&](const Layer* layer) {
    return std::ranges::count(layer->directives, &let) > 0;
  };
  const auto commands_above = [&](const Layer& layer) {
    return std::ranges::count_if(layer.directives, [&](const Directive* each) {
      return (each->is(RUN) || each->is(PROG) || each->is(TRANSCRIPT)) &&
             each->span.begin < let.span.begin;
    });
  };
  const bool has_command = block.has(RUN) || block.has(PROG) || block.has(TRANSCRIPT);
  if (holds_let(&block)) {
    return static_cast<int>((has_command              ? commands_above(block)
                             : block.head->is(ACTION) ? 0
                                                      : 1) +
                            std::ranges::count_if(block.steps, [&](const Layer& then) {
                              return then.head->span.begin < let.span.begin;
                            }));
  }
  if (block.head->is(ACTION)) return kAboveActions;
  const Layer* runner = has_command ? nullptr : layers.nearest_with(RUN, PROG);
  return runner && holds_let(runner) ? static_cast<int>(commands_above(*runner)) : 0;
}

bool is_of_checks(const Step* step) { return phase_of(step->op) == Phase::Check; }

}  // namespace

std::vector<const Step*> Lowering::guard_lets(const Layer& block) {
  const std::vector<const Step*> steps = std::exchange(procedure_.steps, {});
  const auto place = [&](const Routine& let) { return place_of(*let.let, block, layers_); };
  // By the number of commands that have started.
  std::map<int, std::vector<const Step*>> notes;
  std::map<int, std::vector<const Step*>> confirmations;
  const auto add_once = [](std::vector<const Step*>& list, const Step* step) {
    if (std::ranges::count(list, step) == 0) list.push_back(step);
  };
  int started = 0;
  for (const Step* step : steps) {
    // A transcript's values are inserted between its commands.
    started += static_cast<int>(is<TranscriptStep>(step));
    const bool is_after_command = started > 0 || is_of_checks(step);
    Uses uses([&](const Routine& let) {
      return place(let) < started &&
             let.formula.stage <= kBackgroundsUp + std::max(place(let), 0) &&
             (place(let) != kAboveActions || let.formula.draws == 0);
    });
    if (is_after_command && phase_of(step->op) != Phase::Setting &&
        phase_of(step->op) < Phase::Stop) {
      for_each_formula(
          *step, [&](const Formula& formula) { uses.add(context_.program.routines[formula.id]); });
    }
    for (const Routine* let : uses.lets) {
      // With the earlier value, this would say nothing about any command.
      if (is<ExpectTrueStep>(step) && !uses.has_other_source && place(*let) <= 0) continue;
      const auto fill = [&](op::Let& made) {
        made = {std::string(defined_name(*let->let)), &let->formula};
      };
      add_once(notes[place(*let)], make<NoteLetStep>(let->let, fill));
      add_once(confirmations[started], make<ConfirmLetStep>(let->let, fill));
    }
    started += static_cast<int>(is<RunStep>(step));
  }

  started = 0;
  const auto take = [&](std::vector<const Step*>& list) {
    std::ranges::copy(std::exchange(list, {}), std::back_inserter(procedure_.steps));
  };
  for (const Step* step : steps) {
    if (starts_command(step)) take(notes[started++]);
    if (is_of_checks(step)) take(confirmations[started]);
    procedure_.steps.push_back(step);
  }
  return std::move(notes[kAboveActions]);
}

}  // namespace tspec

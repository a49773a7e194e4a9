// A LET is evaluated where it is used, but reads as if it kept the value that it has where it
// stands. Wherever the two could differ, steps are added that compare them.
#include <algorithm>
#include <map>
#include <set>

#include "compiler/lowering/lowering.hpp"

namespace tspec {
namespace {

using IsLet = std::function<bool(const Routine&)>;

bool reads_state(const Node& node) {
  const auto builtin = static_cast<Builtin>(node.number);
  return (node.kind == Node::Kind::Builtin &&
          (builtin == Builtin::calls || std::ranges::count(kFileReaders, builtin) > 0)) ||
         std::ranges::any_of(node.children, reads_state);
}

bool is_evaluated_once(const Routine& routine) {
  return routine.let && (routine.formula.needs & kNeedsSubject) &&
         routine.formula.stage < kFirstResult;
}

// Follows an expression's functions and LETs, but for the LETs that it is to set aside.
class Uses {
 public:
  explicit Uses(IsLet sets_aside) : sets_aside_(std::move(sets_aside)) {}

  void add(const Routine& routine) {
    if (!seen_.insert(&routine).second) return;
    if (routine.let && !is_evaluated_once(routine) && sets_aside_(routine))
      return lets.push_back(&routine);
    sees_commands |= routine.formula.stage >= kFirstResult ||
                     (routine.formula.needs & kNeedsSubject) || reads_state(routine.body);
    if (is_evaluated_once(routine)) return;
    for (const Routine* used : routine.uses) add(*used);
  }

  bool has(const Routine& routine) const { return seen_.contains(&routine); }

  std::vector<const Routine*> lets;  // those set aside
  bool sees_commands = false;

 private:
  IsLet sets_aside_;
  std::set<const Routine*> seen_;
};

Uses uses_within(const Routine& let, const IsLet& sets_aside) {
  Uses uses([&](const Routine& other) { return &other != &let && sets_aside(other); });
  uses.add(let);
  return uses;
}

Uses uses_of_first_step(Steps steps, const Program& program) {
  Uses uses([](const Routine&) { return false; });
  int commands = 0;
  for (const Step* step : steps) {
    if (starts_command(step) && ++commands == 2) break;
    for_each_formula(*step, [&](const Formula& each) { uses.add(program.routines[each.id]); });
  }
  return uses;
}

bool is_check(const Step* step) { return phase_of(step->op) == Phase::Check; }
bool is_preparation(const Step* step) { return is<SetupStep, BeforeStep>(step); }

bool acts_in_dialogue(const Step* step) {
  return is<SendTextStep, PressKeysStep, SendSignalStep, ResizeStep>(step);
}

bool calls_subject(const Step* step) {
  return is<CallStep, ExpectTrueStep, NextStep>(step) && (needs_of(*step) & kNeedsSubject);
}

bool can_change(const Step* step, const Formula& value) {
  // A subject is called too often to reread the project's own files each time.
  return starts_command(step) || is_preparation(step) || acts_in_dialogue(step) ||
         (calls_subject(step) && value.stage >= kStarted);
}

bool has_value_before(const Step* step, const Formula& value) {
  if (is_preparation(step)) return value.stage <= kServicesUp;
  return !acts_in_dialogue(step) || !(value.needs & (kNeedsOutput | kNeedsExitCode | kNeedsMemory));
}

// From its head to its last directive.
Span extent_of(const Layer& layer) {
  Span extent = layer.head ? layer.head->span : Span{};
  for (const Directive* each : layer.directives) extent.end = std::max(extent.end, each->span.end);
  if (!layer.steps.empty()) extent.end = std::max(extent.end, extent_of(layer.steps.back()).end);
  return extent;
}

bool lies_in(const Span& part, const Span& whole) {
  return part.file == whole.file && part.begin >= whole.begin && part.begin < whole.end;
}

// Where a LET stands among the steps of a block. It is above the commands of other blocks.
class Place {
 public:
  // `command` is the first one, whose step may bear the name of its INTERPRETER.
  Place(const Routine& let, Steps steps, const Layer& block, const Layers& layers,
        const Directive* command, bool is_used_by_first_step)
      : value_(let.formula), steps_(steps) {
    const Span& span = let.let->span;
    Span home = extent_of(block);
    const bool is_own = lies_in(span, home);
    is_above_actions = !is_own && block.head->is(Keyword::ACTION);
    for (const Layer* layer : layers.defaults()) {
      if (!lies_in(span, home) && lies_in(span, extent_of(*layer))) home = extent_of(*layer);
    }
    int commands = 0;
    for (std::size_t i = 0; i < steps.size(); ++i) {
      const Step* step = steps[i];
      const bool is_first = starts_command(step) && ++commands == 1;
      const Span& written = is_first && command ? command->span : step->span;
      const bool is_beside = lies_in(span, home) && lies_in(written, home);
      if (!can_change(step, value_) || (is_preparation(step) && !(is_own && is_beside))) continue;
      if (is_beside && written.begin < span.begin) {
        changes.clear();
        commands_above_ = commands;
        follows_command |= !is_preparation(step);
      } else if (has_value_before(step, value_) && (is_own || changes.empty())) {
        changes.push_back(i);
      }
    }
    // Above the first command, a test's own LET may be meant to keep the first result.
    if (is_own && !is_used_by_first_step && commands_above_ == 0 && value_.stage == kFirstResult &&
        commands > 1) {
      commands_above_ = 1;
      follows_command = true;
    }
  }

  // How many of `changes` come before the step at `use` has finished with the value.
  std::size_t changes_before(std::size_t use) const {
    const bool acts_first = is<TranscriptStep>(steps_[use]) || calls_subject(steps_[use]);
    return std::ranges::lower_bound(changes, use + (acts_first ? 1 : 0)) - changes.begin();
  }

  bool is_earlier_than(std::size_t use) const {
    // One that speaks of a result before there is any speaks of the latest.
    if (value_.stage > kBackgroundsUp + commands_above_) return false;
    if (!is_above_actions) return changes_before(use) > 0;
    return value_.draws == 0 && (is_check(steps_[use]) || changes_before(use) > 0);
  }

  // The steps below it that can change it. The first value that it has before one is kept, except
  // that a LET which tests share is no record of what their first commands have made.
  std::vector<std::size_t> changes;
  bool follows_command = false;
  bool is_above_actions = false;

 private:
  const Formula& value_;
  Steps steps_;
  int commands_above_ = 0;
};

// The LETs whose earlier values the step at `use` may be taken to use.
std::vector<const Routine*> doubtful_lets(
    Steps steps, std::size_t use, const Program& program,
    const std::function<const Place&(const Routine&)>& place) {
  const IsLet is_earlier = [&](const Routine& let) {
    return !let.body.is_constant() && place(let).is_earlier_than(use);
  };
  Uses uses(is_earlier);
  for_each_formula(*steps[use], [&](const Formula& each) { uses.add(program.routines[each.id]); });
  int witnesses = static_cast<int>(uses.sees_commands);
  for (std::size_t i = 0; i < uses.lets.size(); ++i) {
    const Uses within = uses_within(*uses.lets[i], is_earlier);
    witnesses += static_cast<int>(within.sees_commands);
    for (const Routine* inner : within.lets) uses.add(*inner);
  }
  std::erase_if(uses.lets, [&](const Routine* let) {
    // With the earlier value of its only witness, an assertion would say nothing about any command.
    return (is<ExpectTrueStep>(steps[use]) && witnesses == 1 && !place(*let).follows_command) ||
           !uses_within(*let, [](const Routine&) { return false; }).sees_commands;
  });
  return std::move(uses.lets);
}

}  // namespace

std::vector<const Step*> Lowering::guard_lets(const Layer& block) {
  const std::vector<const Step*> steps = std::exchange(procedure_.steps, {});
  const Uses of_first_step = uses_of_first_step(steps, context_.program);
  std::map<const Routine*, Place> places;
  const auto place = [&](const Routine& let) -> const Place& {
    return places.try_emplace(&let, let, steps, block, layers_, command_, of_first_step.has(let))
        .first->second;
  };
  // Adjacent checks run as one, so nothing goes between them.
  const auto before = [&](std::size_t i) {
    while (i > 0 && i < steps.size() && is_check(steps[i]) && is_check(steps[i - 1])) --i;
    return i;
  };
  const auto after = [&](std::size_t i) {
    while (++i < steps.size() && is_check(steps[i]) && is_check(steps[i - 1])) {
    }
    return i;
  };
  std::map<std::size_t, std::vector<const Step*>> added;  // by the index of the next step
  std::vector<const Step*> before_actions;
  std::map<const Routine*, std::size_t> noted;  // before how many of its changes
  const auto add = [](std::vector<const Step*>& list, const Step* step) {
    if (std::ranges::count(list, step) == 0) list.push_back(step);
  };
  for (std::size_t use = 0; use < steps.size(); ++use) {
    const Step* step = steps[use];
    if (phase_of(step->op) != Phase::Body && !is_check(step)) continue;
    for (const Routine* let : doubtful_lets(steps, use, context_.program, place)) {
      const op::Let fields{std::string(defined_name(*let->let)), &let->formula};
      const auto note = [&](bool is_first) {
        return make<NoteLetStep>(
            let->let, [&](op::NotedLet& made) { made = {fields, is_first}; }, is_first);
      };
      const Place& where = place(*let);
      if (where.is_above_actions) add(before_actions, note(true));
      for (std::size_t& i = noted[let]; !where.is_above_actions && i < where.changes_before(use);
           ++i)
        add(added[before(where.changes[i])], note(i == 0));
      const Step* confirm = make<ConfirmLetStep>(let->let, [&](op::Let& made) { made = fields; });
      add(added[before(use)], confirm);
      // These use the value while things still change.
      if (is<TranscriptStep, AwaitTrueStep>(step) || calls_subject(step))
        add(added[after(use)], confirm);
    }
  }
  for (std::size_t i = 0; i <= steps.size(); ++i) {
    if (const auto found = added.find(i); found != added.end())
      std::ranges::copy(found->second, std::back_inserter(procedure_.steps));
    if (i < steps.size()) procedure_.steps.push_back(steps[i]);
  }
  return before_actions;
}

}  // namespace tspec

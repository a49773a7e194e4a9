// What a procedure needs because its expressions call subjects.
#include <algorithm>
#include <set>

#include "compiler/lowering/lowering.hpp"

namespace tspec {

// A call can change what later ones see, so a LET that makes one is evaluated in its place.
void Lowering::order_subject_calls(const Layer& block) {
  std::vector<std::pair<const Directive*, const Formula*>> waiting;
  for (const Definition& definition : scope_.variables.own()) {
    if (definition.kind != Definition::Kind::Let || !block.has(Keyword::LET)) continue;
    const Formula& value = scope_.value_of(definition, definition.span).formula;
    if (value.needs & kNeedsSubject) waiting.emplace_back(definition.directive, &value);
  }
  if (waiting.empty()) return;
  std::size_t drawn = test_scope_.first_draw;
  Stage results = kBackgroundsUp;
  // Those that stand above `step`, or without one all that are left.
  const auto call_before = [&](const Step* step, Stage stage) {
    std::erase_if(waiting, [&](const auto& let) {
      const Span& place = let.first->span;
      const Formula* value = let.second;
      if ((step && (place.file != step->span.file || place.begin > step->span.begin)) ||
          value->stage > stage || value->draws > drawn)
        return false;
      emit<CallStep>(let.first, [&](op::Value& call) { call = {value}; });
      return true;
    });
  };
  for (const Step* step : std::exchange(procedure_.steps, {})) {
    const Stage latest = latest_stage_of(step->op);
    if (is<NextStep>(step)) {
      call_before(nullptr, results);
    } else if (starts_command(step) ||
               (phase_of(step->op) != Phase::Setting && (needs_of(*step) & kNeedsSubject))) {
      call_before(step, latest < kBackgroundsUp ? latest : results);
    }
    procedure_.steps.push_back(step);
    drawn += static_cast<std::size_t>(is<DrawStep>(step));
    results += static_cast<int>(starts_command(step));
  }
  call_before(nullptr, results);
}

std::vector<const Step*> Lowering::called_subjects() const {
  std::vector<const Routine*> routines;
  std::set<const Routine*> seen;
  const auto add = [&](const Formula& formula) {
    const Routine* routine = &context_.program.routines[formula.id];
    if ((formula.needs & kNeedsSubject) && seen.insert(routine).second) routines.push_back(routine);
  };
  for (const Step* step : all_steps(procedure_)) for_each_formula(*step, add);
  std::vector<const Step*> subjects;
  for (std::size_t i = 0; i < routines.size(); ++i) {
    for (const Step* subject : routines[i]->subjects) {
      if (std::ranges::count(subjects, subject) == 0) subjects.push_back(subject);
    }
    for (const Routine* used : std::vector(routines[i]->uses)) add(used->formula);
  }
  return subjects;
}

std::vector<const Step*> Lowering::needs_of_subjects() const {
  std::vector<const Step*> needs;
  for (const Step* subject : called_subjects()) {
    if (const auto* command = as<op::CommandSubject>(*subject))
      std::ranges::copy_if(command->settings, std::back_inserter(needs), is<NeedStep>);
  }
  return needs;
}

}  // namespace tspec

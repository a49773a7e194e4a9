// The sequence of actions that makes an example of a stateful property.
#include <algorithm>

#include "base/ranges.hpp"
#include "runtime/attempt/steps.hpp"
#include "runtime/properties/choices.hpp"

namespace tspec::steps {
namespace {

constexpr std::int64_t kUsualSteps = 50;

// Each example leaves some actions out and favours others, for many bugs need a long run of one
// kind, or the absence of another.
std::vector<std::int64_t> mix_of_actions(Random& random, std::size_t count) {
  std::vector<std::int64_t> weights(count, 1);
  if (random.one_in(4)) return weights;
  for (std::int64_t& weight : weights) weight = random.one_in(4) ? 0 : 1 << random.up_to(2);
  return weights;
}

void begin_action(Execution& execution, std::size_t variables) {
  execution.evaluator().next_action(variables);
  execution.result.captures.clear();
  execution.stage = kBackgroundsUp;
}

// False if one of its ASSUMEs or generators has turned it down.
bool perform(Execution& execution, const op::Action& action) {
  Evaluator& evaluator = execution.evaluator();
  std::vector<PerformedAction>& performed = execution.example->actions;
  const std::size_t variables = evaluator.drawn.size();
  const std::size_t depth = evaluator.choices->depth();
  performed.push_back({&action});
  execution.result.logs.clear();
  execution.run(*action.procedure);
  performed.back().values.assign(evaluator.drawn.begin() + static_cast<std::ptrdiff_t>(variables),
                                 evaluator.drawn.end());
  if (execution.result.status != Status::Skip) return true;
  evaluator.choices->close_to(depth);
  execution.result.status = Status::Pass;
  performed.pop_back();
  return false;
}

}  // namespace

bool act(Execution& execution, const ActStep& step) {
  Evaluator& evaluator = execution.evaluator();
  Choices& choices = *evaluator.choices;
  const std::size_t variables = evaluator.drawn.size();
  const std::int64_t most = step.most ? *parse_int(execution.text(*step.most)) : kUsualSteps;
  const std::vector<std::int64_t> mix = mix_of_actions(choices.random(), step.actions.size());
  std::vector<PerformedAction>& performed = execution.example->actions;
  for (;;) {
    begin_action(execution, variables);
    const std::vector<bool> is_possible = mapped(step.actions, [&](const op::Action& action) {
      return !action.guard || evaluator.holds(*action.guard);
    });
    const bool may_go_on =
        std::ssize(performed) < most && std::ranges::count(is_possible, true) > 0;
    if (!choices.wants_action(may_go_on)) break;
    const std::size_t chosen = choices.pick_action(mix, is_possible);
    const bool has_run = is_possible[chosen] && perform(execution, step.actions[chosen]);
    if (!execution.is_passing()) return false;
    choices.end_item(has_run);
  }
  if (performed.empty()) return execution.reject(step, "no ACTION is ever possible");
  for (const PerformedAction& each : performed)
    execution.example->labels.push_back(label_of_action(*each.action));
  return true;
}

bool next(Execution& execution, const NextStep& step) {
  Evaluator& evaluator = execution.evaluator();
  const auto values = mapped(
      step.changes, [&](const op::Change& change) { return evaluator.evaluate(*change.value); });
  for (std::size_t i = 0; i < values.size(); ++i)
    evaluator.drawn[step.changes[i].variable] = values[i];
  evaluator.next_action(evaluator.drawn.size());
  return true;
}

bool call(Execution& execution, const CallStep& step) {
  execution.evaluator().remembered(*step.value);
  return true;
}

}  // namespace tspec::steps

// ACTION, NEXT, ALWAYS and STEPS. Each action is a procedure of its own, which an example calls.
#include <fmt/core.h>

#include <algorithm>

#include "base/strings.hpp"
#include "compiler/lowering/check_arguments.hpp"
#include "compiler/lowering/lowering.hpp"

namespace tspec {
namespace {

using enum Keyword;

// The property's own lines that an ordinary test with the same commands would need.
std::string preamble_of(const Layer& property, Scope& scope) {
  std::string lines;
  for (const Directive* directive : property.directives) {
    const Definition* let = directive->is(LET) ? scope.find(defined_name(*directive)) : nullptr;
    if (!(directive->spec->places & kTest) ||
        (let && let->directive && scope.value_of(*let, let->span).formula.draws > 0))
      continue;
    lines.append(directive->span.text()) += '\n';
  }
  return lines;
}

}  // namespace

bool Lowering::is_stateful() const { return !layers_.own().actions.empty(); }

void Lowering::refuse_state_without_actions() {
  for (const Directive* directive : layers_.own().directives) {
    if (layers_.is_broken() ||
        !(directive->is(STATE) || directive->is(ALWAYS) || directive->is(STEPS)))
      continue;
    context_.report(Code::MissingDirective, directive->keyword,
                    fmt::format("`{}` needs an ACTION", directive->spec->name),
                    "add one below, such as `ACTION add`");
  }
}

void Lowering::refuse_beside_actions() {
  const Layer& own = layers_.own();
  const Directive& first = *own.actions.front().head;
  // It could mean one call for the example, or one for each action.
  const auto calls_subject = [&](const Directive& line) {
    const Definition* let = line.is(LET) ? scope_.find(defined_name(line)) : nullptr;
    return let && let->directive &&
           (scope_.value_of(*let, let->span).formula.needs & kNeedsSubject);
  };
  if (!own.steps.empty()) conflict(*own.steps.front().head, first, "move it into an ACTION");
  for (const Directive* directive : own.directives) {
    if (calls_subject(*directive)) {
      conflict(*directive, first,
               "write STATE to keep what the subject says at first, or call it where it is needed");
    } else if (directive->is(ASSERT)) {
      conflict(*directive, first, "write ALWAYS, or move it into an ACTION");
    } else if (directive->is(RUN) || directive->is(PROG) || directive->is(TRANSCRIPT)) {
      conflict(*directive, first, "write SETUP, or move it into an ACTION");
    } else if (directive->is(EXAMPLE)) {
      conflict(*directive, first, "write a sequence that matters as a test of its own");
    } else if (((directive->spec->places & kStep) && !directive->is(SCRUB) &&
                !directive->is(LET)) ||
               is_in_dialogue(*directive)) {
      conflict(*directive, first, "move it into an ACTION");
    }
  }
}

void Lowering::lower_actions() {
  refuse_beside_actions();
  std::vector<const Step*> invariants;
  for (const Directive* always : layers_.each(ALWAYS)) {
    invariants.push_back(make<ExpectTrueStep>(
        always, [&](op::Condition& step) { step = {condition_of(*always, test_scope_)}; }));
  }
  std::ranges::copy(invariants, std::back_inserter(procedure_.steps));
  emit<ActStep>(layers_.own().actions.front().head, [&](op::Actions& step) {
    if (const Directive* most = layers_.nearest(STEPS))
      step.most = templates_.plain(*most, TextForm::Count);
    step.preamble.text = preamble_of(layers_.own(), scope_);
    for (const Layer& action : layers_.own().actions) {
      step.actions.push_back(lower_action(action, invariants));
      const op::Action& added = step.actions.back();
      const auto first = std::ranges::find(step.actions, added.name, &op::Action::name);
      if (&*first != &added)
        context_.diagnostics.add(defined_twice(added.name, added.span, first->span));
    }
  });
}

op::Action Lowering::lower_action(const Layer& action, Steps invariants) {
  auto& procedures = context_.program.procedures;
  Procedure& procedure = procedures.emplace_back(procedure_);
  procedure.id = procedures.size() - 1;
  procedure.steps.clear();
  op::Action made{.procedure = &procedure, .span = action.head->span};
  if (const Expr* head = context_.parsed(*action.head, Form::Label)) {
    const bool has_guard = head->is(Expr::Kind::Conditional);
    const Expr& name = has_guard ? head->children[0] : *head;
    made.name = name.text;
    if (!name.is(Expr::Kind::Name) || (has_guard && !head->children[2].is(Expr::Kind::Absent)))
      context_.refuse(*action.head, head->span, "expected a name, and perhaps a condition");
    if (has_guard) made.guard = &scope_.compile(head->children[1], kBool).formula;
  }
  TestScope scope(test_scope_, action);
  Lowering inner(scope, layers_, procedure);
  inner.property_ = &procedure_;
  inner.lower_steps_of_action(action);
  std::ranges::copy(invariants, std::back_inserter(procedure.steps));
  std::ranges::copy(inner.guard_lets(action), std::back_inserter(procedure_.steps));
  return made;
}

void Lowering::lower_steps_of_action(const Layer& action) {
  lower_draws(action);
  const Layers own({}, action);
  if (const Directive* run = action.find(RUN)) {
    lower_step(*run, Layers(layers_.defaults(), action));
  } else if (!action.steps.empty() && !layers_.is_broken()) {
    context_.report(Code::MissingDirective, action.steps[0].head->keyword,
                    "this action has no first command", "write RUN");
  } else {
    lower_assertions(action);
  }
  for (const Layer& then : action.steps) lower_step(*then.head, Layers({}, then));
  const Directives changes = own.each(NEXT);
  if (!changes.empty())
    emit<NextStep>(changes.back(), [&](op::NextState& step) { fill_next(step, changes); });
  order_subject_calls(action);
  validate();
  if (procedure_.steps.empty() && !layers_.is_broken()) {
    context_.report(Code::MissingDirective, action.head->span, "this action does nothing",
                    "add a RUN, an ASSERT or a NEXT, with no blank line above it");
  }
}

void Lowering::fill_next(op::NextState& step, const Directives& changes) {
  std::map<const Definition*, const Directive*> changed;
  for (const Directive* change : changes) {
    const Expr* binding = context_.parsed(*change, Form::Binding);
    if (!binding) continue;
    const Definition* state = scope_.find(binding->text);
    if (!state || !state->directive || !state->directive->is(STATE)) {
      context_.report(Code::UnknownName, defined_name_span(*change),
                      fmt::format("`{}` is no STATE", binding->text),
                      fmt::format("add `STATE {} = ...` above the first ACTION", binding->text));
    } else if (const auto [first, is_new] = changed.emplace(state, change); !is_new) {
      conflict(*change, *first->second, "keep one; each NEXT sees the state before the action");
    } else {
      step.changes.push_back(
          {state->index, &scope_.compile(binding->children[1], state->type).formula});
    }
  }
}

}  // namespace tspec

// The order of a procedure's steps.
#include "compiler/lowering/lowering.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace tspec {

using enum Keyword;

Lowering::Lowering(TestScope& test_scope, const Layers& layers, Procedure& procedure)
    : test_scope_(test_scope),
      scope_(test_scope.scope),
      context_(test_scope.scope.context),
      templates_(test_scope.templates),
      layers_(layers),
      procedure_(procedure) {}

void Lowering::lower_test() {
  command_ = is_stateful() ? nullptr : find_command();
  lower_scheduling();
  lower_reliability();
  lower_images();
  lower_host_skips();
  lower_settings();
  lower_document();
  // A suite's requirements guard its BUILD; a test's own may ask about what was built.
  lower_requirements(layers_.defaults());
  lower_builds();
  lower_requirements(layers_.all().last(1));
  lower_reuse();
  lower_needs();
  if (is_property()) lower_property_settings();
  auto settings_end = static_cast<std::ptrdiff_t>(procedure_.steps.size());

  if (is_property()) lower_draws(layers_.own());
  lower_body();
  order_subject_calls(layers_.own());
  const std::vector<const Step*> needs = needs_of_subjects();
  procedure_.steps.insert(procedure_.steps.begin() + settings_end, needs.begin(), needs.end());
  settings_end += std::ssize(needs);
  lower_ending();
  lower_objectives();

  // These depend on what the checks turned out to be, but take effect before them.
  auto& steps = procedure_.steps;
  const auto late = static_cast<std::ptrdiff_t>(steps.size());
  lower_test_settings();
  std::rotate(steps.begin() + settings_end, steps.begin() + late, steps.end());
  validate();
  guard_lets(layers_.own());
  if (is_property()) split_off_example();
}

void Lowering::lower_body() {
  lower_mocks();
  lower_fixtures();
  if (is_property() && !is_stateful()) refuse_state_without_actions();
  if (is_property() && !command_ && !is_stateful()) {
    lower_assertions(layers_.own());
    return;
  }
  for (const Directive* setup : layers_.each(SETUP)) emit_command<SetupStep>(*setup);
  lower_backgrounds();
  if (is_stateful()) return lower_actions();
  if (command_) has_transcript() ? lower_transcript() : lower_step(*command_, layers_);
  for (const Layer& then : layers_.own().steps) lower_step(*then.head, Layers({}, then));
}

void Lowering::lower_service() {
  const Layer& own = layers_.own();
  // Without a RUN it is set-up that runs once.
  const bool only_sets_up = !own.has(RUN) && (own.has(SETUP) || own.has(FILE) || own.has(COPY));
  command_ = only_sets_up ? nullptr : find_command();
  lower_images();
  lower_settings();
  lower_requirements(layers_.all());
  lower_needs();
  lower_fixtures();
  for (const Directive* setup : layers_.each(SETUP)) emit_command<SetupStep>(*setup);
  Directives conditions;
  for (const Keyword keyword : {READY, READY_PORT, READY_PROBE}) {
    if (const Directive* condition = layers_.nearest(keyword)) conditions.push_back(condition);
  }
  if (command_) {
    start_background(*command_, conditions, 0);
    await_background(*command_, conditions, 0);
  } else if (only_sets_up && !conditions.empty()) {
    context_.report(Code::MissingDirective, conditions[0]->span, "there is no RUN to wait for",
                    "add one; a service without it is ready when its SETUP has ended");
  }
  emit<ServeStep>(command_ ? command_ : own.head);
  lower_ending();
  validate();
}

void Lowering::conflict(const Directive& one, const Directive& other, std::string fix) {
  context_.diagnostics.add(
      {Code::ConflictingDirectives, one.span,
       fmt::format("`{}` and `{}` cannot both hold", one.spec->name, other.spec->name),
       std::move(fix), other.span, "the other one"});
}

Procedure& new_procedure(Context& context, const Unit& unit, const Layer& block) {
  auto& procedures = context.program.procedures;
  return procedures.emplace_back(Procedure{.id = procedures.size(),
                                           .name = block.head->text.value(),
                                           .folder = unit.folder,
                                           .span = block.head->span});
}

const Procedure* lower_service(Context& context, const Unit& unit, const Layer& block,
                               Span needed_at) {
  const Context::RecursionGuard guard(context, needed_at);
  if (!guard) return nullptr;
  const auto [entry, is_new] = context.services.try_emplace(&block);
  if (!is_new && !entry->second) {
    context.report(Code::Cycle, needed_at,
                   fmt::format("the service `{}` needs itself", block.head->text.value()),
                   "remove one NEEDS of the circle");
  }
  if (!is_new) return entry->second;
  // Tests of any suite share a service, so it takes variables from its file but no defaults.
  const Layers layers({}, block);
  TestScope scope(context, context.names_of(unit), layers);
  Procedure& procedure = new_procedure(context, unit, block);
  Lowering(scope, layers, procedure).lower_service();
  return entry->second = &procedure;
}

}  // namespace tspec

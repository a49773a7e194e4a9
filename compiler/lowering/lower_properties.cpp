// A property is lowered like a test whose body starts by drawing values. That body then becomes a
// procedure of its own, which the search calls once for each example.
#include <fmt/core.h>

#include <algorithm>

#include "base/ranges.hpp"
#include "compiler/lowering/check_arguments.hpp"
#include "compiler/lowering/lowering.hpp"

namespace tspec {

using enum Keyword;

bool Lowering::is_property() const { return layers_.own().head->is(PROPERTY); }

void Lowering::lower_property_settings() {
  for (const Keyword keyword : {SLO, NEW_PIDNS}) {
    const Directive* directive = keyword == SLO ? layers_.nearest(SLO) : layers_.flag(NEW_PIDNS);
    if (directive) conflict(*directive, *layers_.own().head, "keep it to tests that have a NAME");
  }
  emit_text<ExamplesStep>(layers_.nearest(EXAMPLES), TextForm::Examples);
  emit_text<BudgetStep>(layers_.nearest(BUDGET), TextForm::Duration);
  if (const Directive* falsified = layers_.flag(FALSIFIED)) emit<FalsifiedStep>(falsified);
  for (const Directive* corpus : layers_.each(CORPUS))
    emit<CorpusStep>(corpus, [&](op::Words& step) { step = {words_of(*corpus)}; });
  for (const Directive* words : layers_.each(DICTIONARY))
    emit<DictionaryStep>(words, [&](op::Words& step) { step = {words_of(*words)}; });

  const auto variables = mapped(test_scope_.draws, [](const auto& draw) {
    const auto& [head, value] = draw;
    return Type::Field{std::string(defined_name(*head)), value ? value->type : kInvalid};
  });
  for (const Directive* example : layers_.each(EXAMPLE)) {
    emit<PinStep>(example, [&](PinStep& step) {
      const Expr* values = context_.parsed(*example, Form::Assignments);
      if (values)
        step.value = &scope_.compile(*values, context_.program.types.record_of(variables)).formula;
    });
  }
}

void Lowering::lower_draws(const Layer& block) {
  const Layers own({}, block);
  std::size_t index = 0;
  for (const Directive* directive : block.directives) {
    if (directive->is(FORALL) || directive->is(STATE)) {
      emit<DrawStep>(directive, [&](op::Draw& step) {
        step = {std::string(defined_name(*directive)), test_scope_.draws.at(index).second,
                test_scope_.first_draw + index, directive->is(STATE)};
      });
      ++index;
    } else if (directive->is(ASSUME)) {
      emit<AssumeStep>(directive, [&](AssumeStep& step) {
        const Expr* condition = context_.parsed(*directive, Form::Expression);
        if (condition) step.condition = &scope_.compile(*condition, kBool).formula;
      });
    }
  }
  // An assumption comes as early as it is written, but never before the values that it is about.
  auto& steps = procedure_.steps;
  const auto first = std::ranges::find_if(steps, is<DrawStep, AssumeStep>);
  std::multimap<std::size_t, const Step*> in_order;
  std::size_t drawn = test_scope_.first_draw;
  for (const Step* step : std::span(first, steps.end())) {
    const auto* assumption = as<AssumeStep>(*step);
    drawn += assumption ? 0 : 1;
    const std::size_t needed =
        assumption && assumption->condition ? assumption->condition->draws : 0;
    in_order.emplace(2 * std::max(needed, drawn) + (assumption ? 1 : 0), step);
  }
  std::ranges::transform(in_order, first, [](const auto& entry) { return entry.second; });

  const auto value_of = [&](const Directive* directive, Form form) {
    return [=, this](op::Value& step) {
      if (const Expr* value = context_.parsed(*directive, form))
        step.value = &scope_.compile(*value, nullptr).formula;
    };
  };
  if (const Directive* distinct = own.nearest(DISTINCT_BY))
    emit<DistinctByStep>(distinct, value_of(distinct, Form::Expression));
  for (const Directive* label : own.each(LABEL))
    emit<LabelStep>(label, value_of(label, Form::Label));

  if (index == 0 && !is_stateful() && !layers_.is_broken()) {
    context_.report(Code::MissingDirective, procedure_.span, "this property draws nothing",
                    "add a line like `FORALL n = int(0, 100)`, or make it a test with NAME");
  }
}

// Without a command, the defaults about commands do not concern it.
void Lowering::lower_assertions(const Layer& block) {
  for (const Directive* directive : block.directives) {
    const bool is_about_command =
        directive->spec->places == kAnyStep || is_in_dialogue(*directive) || directive->is(SETUP) ||
        directive->is(CLEANUP) || directive->is(BEFORE) || directive->is(AFTER);
    if (directive->is(ASSERT)) {
      procedure_.steps.push_back(check_step(*directive));
    } else if (is_about_command && !layers_.is_broken()) {
      context_.report(Code::MissingDirective, directive->keyword,
                      fmt::format("`{}` needs a command, and this {} has none",
                                  directive->spec->name, property_ ? "action" : "property"),
                      "add a RUN, or use ASSERT");
    }
  }
}

void Lowering::split_off_example() {
  auto& steps = procedure_.steps;
  auto& procedures = context_.program.procedures;
  Procedure& example = procedures.emplace_back(procedure_);
  example.id = procedures.size() - 1;
  std::vector<const Step*> subjects = called_subjects();
  const auto first = std::ranges::find_if(steps, [](const Step* step) {
    return is<DrawStep, AssumeStep, DistinctByStep, LabelStep>(step) ||
           phase_of(step->op) > Phase::Prepare;
  });
  example.steps.assign(first, steps.end());
  steps.erase(first, steps.end());

  // What a pure example cannot leave behind, it need not look for.
  const bool starts_processes =
      command_ || is_stateful() || (needs_of_steps(example.steps) & kNeedsProcess);
  std::erase_if(example.steps, [&](const Step* step) {
    return is<ConfirmServicesStep>(step) || (is<StopSubjectsStep>(step) && !is_stateful()) ||
           (!starts_processes && phase_of(step->op) >= Phase::Stop);
  });
  emit<SearchStep>(layers_.own().head,
                   [&](op::Search& step) { step = {&example, std::move(subjects)}; });
  emit<StopSubjectsStep>();
  if (find_step<NeedStep>(steps)) emit<ConfirmServicesStep>();
  emit<CheckLifecycleStep>();
}

}  // namespace tspec

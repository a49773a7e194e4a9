#include "runtime/policy/traits.hpp"

#include "runtime/values/evaluator.hpp"

namespace tspec {

std::string FlakyNote::describe() const {
  if (!until) return reason;
  return "until " + format_moment(*until) + (reason.empty() ? "" : ": " + reason);
}

Traits read_traits(const Test& test, const World& world, const MachineCode& code,
                   std::int64_t now) {
  Situation outside;
  Arena arena;
  Evaluator evaluator(world, code, test, outside, arena);
  Traits traits;
  for (const Step* step : test.procedure->steps) {
    if (phase_of(step->op) != Phase::Admit) break;
    traits.no_auto_retry |= step->op == Op::no_auto_retry;
    traits.prevents_suppression |= step->op == Op::prevent_suppression;
    try {
      if (step->op == Op::retry) traits.retries = *parse_int(evaluator.render(step->arguments[0]));
      if (step->op != Op::flaky || (step->formula && !evaluator.holds(*step->formula))) continue;
      const auto until = step->number != 0 ? std::optional(step->number) : std::nullopt;
      (until && now >= *until ? traits.expired : traits.flaky) = {
          evaluator.render(step->arguments[0]), until, step->span};
    } catch (const EvaluationError& error) {
      traits.fault = {"evaluation", error.span.file ? error.span : step->span, error.what()};
    }
  }
  return traits;
}

}  // namespace tspec

#include "runtime/policy/traits.hpp"

#include "runtime/values/evaluator.hpp"

namespace tspec {

std::string FlakyNote::describe() const {
  if (!until) return reason;
  return "until " + format_moment(*until) + (reason.empty() ? "" : ": " + reason);
}

namespace {

void add_trait(Traits& traits, const Step& step, Evaluator& evaluator, std::int64_t now) {
  if (step.formula && !evaluator.holds(*step.formula)) return;
  switch (step.op) {
    case Op::serial: traits.is_serial = true; break;
    case Op::lock:
      for (const Template& name : step.arguments) traits.locks.push_back(evaluator.render(name));
      break;
    case Op::no_auto_retry: traits.no_auto_retry = true; break;
    case Op::prevent_suppression: traits.prevents_suppression = true; break;
    case Op::retry: traits.retries = *parse_int(evaluator.render(step.arguments[0])); break;
    case Op::flaky: {
      const auto until = step.number != 0 ? std::optional(step.number) : std::nullopt;
      (until && now >= *until ? traits.expired : traits.flaky) = {
          evaluator.render(step.arguments[0]), until, step.span};
      break;
    }
    default: break;
  }
}

}  // namespace

Traits read_traits(const Test& test, const World& world, const MachineCode& code,
                   std::int64_t now) {
  Situation outside;
  Arena arena;
  Evaluator evaluator(world, code, test, outside, arena);
  Traits traits;
  for (const Step* step : test.procedure->steps) {
    if (phase_of(step->op) != Phase::Admit) break;
    try {
      add_trait(traits, *step, evaluator, now);
    } catch (const EvaluationError& error) {
      traits.fault = {"evaluation", error.span.file ? error.span : step->span, error.what()};
    }
  }
  return traits;
}

}  // namespace tspec

#include "runtime/policy/traits.hpp"

#include "runtime/plan/operations.hpp"
#include "runtime/values/evaluator.hpp"
#include "runtime/values/host.hpp"

namespace tspec {
namespace {

class TraitReader {
 public:
  TraitReader(const Test& test, const Plan& plan, Traits& traits)
      : evaluator_(*plan.world, plan.code, test, outside_, arena_), traits_(traits) {}

  // Calls `read` for each such setting of the test.
  template <typename Typed>
  void each(const auto& read) {
    for (const Typed* step : find_steps<Typed>(evaluator_.test.procedure->steps)) {
      try {
        read(*step);
      } catch (const EvaluationError& error) {
        traits_.fault = {"evaluation", error.span.file ? error.span : step->span, error.what()};
      }
    }
  }

  void read_scheduling(std::int64_t now) {
    const Steps steps = evaluator_.test.procedure->steps;
    traits_.no_auto_retry = find_step<NoAutoRetryStep>(steps) != nullptr;
    traits_.prevents_suppression = find_step<PreventSuppressionStep>(steps) != nullptr;
    each<SkipStep>(
        [&](const SkipStep& step) { traits_.has_unconditional_skip |= !step.condition; });
    each<SerialStep>([&](const SerialStep& step) { traits_.is_serial |= holds(step.condition); });
    each<LockStep>([&](const LockStep& step) {
      for (const Template& name : step.words) traits_.locks.push_back(evaluator_.render(name));
    });
    each<RetryStep>([&](const RetryStep& step) {
      traits_.retries = *parse_int(evaluator_.render(step.amount));
    });
    each<FlakyStep>([&](const FlakyStep& step) {
      if (!holds(step.condition)) return;
      (step.until && now >= *step.until ? traits_.expired : traits_.flaky) = {
          evaluator_.render(step.reason), step.until, step.span};
    });
  }

  void read_images() {
    each<PinImageStep>([&](const PinImageStep& step) {
      traits_.images.push_back({evaluator_.render(step.text), step.span});
    });
  }

 private:
  bool holds(const Formula* condition) { return !condition || evaluator_.holds(*condition); }

  EvaluationContext outside_;
  Arena arena_;
  Evaluator evaluator_;
  Traits& traits_;
};

}  // namespace

std::string FlakyNote::describe() const {
  if (!until) return reason;
  return "until " + format_moment(*until) + (reason.empty() ? "" : ": " + reason);
}

Traits read_traits(const Test& test, const Plan& plan, std::int64_t now) {
  Traits traits;
  TraitReader reader(test, plan, traits);
  reader.read_scheduling(now);
  const auto is_for_other_arch = [](const Step* step) {
    const auto* required = as<RequireArchStep>(*step);
    return required && !allows_host_arch(required->names);
  };
  if (traits.has_unconditional_skip ||
      std::ranges::any_of(test.procedure->steps, is_for_other_arch))
    return traits;
  reader.read_images();
  for (const Procedure* service : services_needed_by({test.procedure}))
    TraitReader({.procedure = service}, plan, traits).read_images();
  return traits;
}

}  // namespace tspec

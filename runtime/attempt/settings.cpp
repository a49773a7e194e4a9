// The steps that evaluate a limit. Rendering has checked the form of each.
#include "runtime/attempt/steps.hpp"

namespace tspec::steps {

bool timeout(Execution& execution, const TimeoutStep& step) {
  execution.attempt.settings.timeout = *parse_duration(execution.text(step.amount));
  return true;
}

bool ready_timeout(Execution& execution, const ReadyTimeoutStep& step) {
  execution.attempt.settings.ready_timeout = parse_duration(execution.text(step.amount));
  return true;
}

bool output_limit(Execution& execution, const OutputLimitStep& step) {
  execution.attempt.settings.output_limit = *parse_size(execution.text(step.amount));
  return true;
}

bool localize(Execution& execution, const LocalizeStep& step) {
  execution.attempt.settings.localize = parse_int(execution.text(step.amount));
  return true;
}

bool samples(Execution& execution, const SamplesStep& step) {
  constexpr std::int64_t kDefault = 5;
  execution.attempt.settings.samples =
      step.count ? *parse_int(execution.text(*step.count)) : kDefault;
  return true;
}

bool examples(Execution& execution, const ExamplesStep& step) {
  execution.attempt.settings.examples = parse_int(execution.text(step.amount));
  return true;
}

bool budget(Execution& execution, const BudgetStep& step) {
  execution.attempt.settings.budget = parse_duration(execution.text(step.amount));
  return true;
}

}  // namespace tspec::steps

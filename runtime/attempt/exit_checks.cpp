// Checks of how a command ended, and of the time and memory that it took.
#include <fmt/core.h>

#include <algorithm>
#include <csignal>

#include "runtime/attempt/explanations.hpp"
#include "runtime/attempt/other_causes.hpp"
#include "runtime/attempt/steps.hpp"

namespace tspec::steps {
namespace {

bool judge_exit(Execution& execution, const Step& step, bool is_right,
                std::string_view expectation) {
  const FinishedCommand& ended = *execution.commands.finished;
  if (ended.was_stopped) {
    auto cause = find_other_cause(execution, step, ended);
    return !cause || execution.fail(Status::Fail, std::move(*cause));
  }
  if (is_right) {
    auto hidden =
        find_hidden_failure(ended.exit, step.span.file ? step.span : ended.span, "a THEN");
    if (!hidden) hidden = find_other_cause(execution, step, ended);
    return !hidden || execution.fail(Status::Fail, std::move(*hidden));
  }
  execution.attempt.lacks_program |= !ended.exit.is_orderly() && ended.exit.fatal_signal() == 0;
  // On the user's terminal, Ctrl-C reaches the command directly.
  if (execution.worker().options.is_interactive && ended.exit.fatal_signal() == SIGINT)
    return execution.cancelled();
  return execution.fail(Status::Fail,
                        explain_exit(execution, *ended.command, ended.outcome.output,
                                     {"exit-code", step.span.file ? step.span : ended.span},
                                     "the command", expectation));
}

}  // namespace

bool expect_exit(Execution& execution, const ExpectExitStep& step) {
  const Exit& exit = execution.commands.finished->exit;
  const std::int64_t wanted = step.code ? *parse_int(execution.text(*step.code)) : 0;
  const bool is_obvious = wanted == 0 && !exit.is_orderly();
  return judge_exit(
      execution, step, exit.code == wanted,
      is_obvious
          ? ""
          : fmt::format(", {} {}", exit.is_orderly() ? "not" : "but should exit with", wanted));
}

bool expect_failure(Execution& execution, const ExpectFailureStep& step) {
  const Exit& exit = execution.commands.finished->exit;
  const bool is_wrappers = is_code_of_wrapper(exit, execution.commands.finished->command->script);
  return judge_exit(execution, step, exit.code != 0 && exit.is_orderly() && !is_wrappers,
                    exit.code == 0 ? ", but should have failed" : ", which is no ordinary failure");
}

bool expect_no_crash(Execution& execution, const ExpectNoCrashStep& step) {
  return judge_exit(execution, step, execution.commands.finished->exit.is_orderly(), "");
}

std::string format_amount(Metric metric, std::int64_t amount) {
  constexpr int kDigits = 3;
  return metric == Metric::Time ? format_duration(std::chrono::nanoseconds(amount), kDigits)
                                : format_size(amount, kDigits);
}

Update raised_threshold(Span directive, Metric metric, std::int64_t median) {
  const std::int64_t percent = metric == Metric::Time ? 2 : 5;
  const std::int64_t amount = median + (median * percent + 99) / 100;
  return {.kind = Update::Kind::Threshold,
          .location = directive,
          .begin = directive.begin,
          .end = directive.end,
          .text = {format_amount(metric, amount)},
          .amount = amount};
}

bool judge_slo(Execution& execution, const JudgeSloStep& step) {
  const bool is_last = execution.attempt.earlier_samples.size() + 1 == execution.settings().samples;
  const auto is_other_failure = [](const Finding& finding) { return finding.kind != "slo"; };
  const bool has_passed_checks =
      execution.is_passing() || (execution.result.status == Status::Fail &&
                                 std::ranges::none_of(execution.result.findings, is_other_failure));
  if (!is_last || !has_passed_checks) return true;

  const Objective objective = *parse_objective(execution.text(step.text));
  const auto amount_of = [&](const Measurement& sample) {
    return objective.metric == Metric::Time ? sample.elapsed.count() : sample.max_rss;
  };
  std::vector<std::int64_t> amounts = {amount_of(execution.result.measured)};
  for (const Measurement& sample : execution.attempt.earlier_samples)
    amounts.push_back(amount_of(sample));
  std::ranges::sort(amounts);
  const std::int64_t median = (amounts[amounts.size() / 2] + amounts[(amounts.size() - 1) / 2]) / 2;
  const auto shown = [&](std::int64_t amount) { return format_amount(objective.metric, amount); };
  if (median < objective.threshold || (objective.inclusive && median == objective.threshold)) {
    execution.result.logs.push_back({std::string(step.span.text()), "median " + shown(median)});
    return true;
  }
  Finding finding{
      "slo",
      step.span,
      fmt::format("the median of {} runs is {}", amounts.size(), shown(median)),
      {{"range", fmt::format("{} to {}", shown(amounts.front()), shown(amounts.back()))}}};
  if (!execution.worker().options.updates_thresholds || execution.settings().known_bug)
    return execution.fail(Status::Fail, std::move(finding));
  execution.result.updates.push_back(raised_threshold(step.span, objective.metric, median));
  execution.result.pending_updates.push_back(std::move(finding));
  return true;
}

}  // namespace tspec::steps

// Checks of how a command ended, and of the time and memory that it took.
#include <fmt/core.h>

#include <algorithm>
#include <csignal>

#include "runtime/attempt/explanations.hpp"
#include "runtime/attempt/steps.hpp"
#include "runtime/attempt/threshold.hpp"

namespace tspec::steps {
namespace {

bool judge_exit(Attempt& attempt, const Step& step, bool is_right, std::string_view expectation) {
  const FinishedCommand& ended = *attempt.finished;
  if (is_right || ended.was_stopped) return true;
  // On the user's terminal, Ctrl-C reaches the command directly.
  if (attempt.place.options.is_interactive && ended.exit.fatal_signal() == SIGINT)
    return attempt.cancelled();
  return attempt.fail(Status::Fail,
                      explain_exit(attempt, *ended.command, ended.outcome.output,
                                   {"exit-code", step.span.file ? step.span : ended.span},
                                   "the command", expectation));
}

}  // namespace

bool expect_exit(Attempt& attempt, const Step& step) {
  const Exit& exit = attempt.finished->exit;
  const std::int64_t wanted = step.arguments.empty() ? 0 : *parse_int(attempt.text(step));
  const bool is_obvious = wanted == 0 && !exit.is_orderly();
  return judge_exit(
      attempt, step, exit.code == wanted,
      is_obvious ? "" : fmt::format(", not {}{}", exit.is_orderly() ? "" : "exited with ", wanted));
}

bool expect_failure(Attempt& attempt, const Step& step) {
  const Exit& exit = attempt.finished->exit;
  return judge_exit(
      attempt, step, exit.code != 0 && exit.is_orderly(),
      exit.code == 0 ? ", but should have failed" : ", which is not failing by itself");
}

bool expect_no_crash(Attempt& attempt, const Step& step) {
  return judge_exit(attempt, step, attempt.finished->exit.is_orderly(), "");
}

bool judge_slo(Attempt& attempt, const Step& step) {
  const bool is_last = attempt.earlier_samples.size() + 1 == attempt.settings.samples;
  const auto is_other_failure = [](const Finding& finding) { return finding.kind != "slo"; };
  const bool is_sound =
      attempt.is_passing() || (attempt.result.status == Status::Fail &&
                               std::ranges::none_of(attempt.result.findings, is_other_failure));
  if (!is_last || !is_sound) return true;

  const Objective objective = *parse_objective(attempt.text(step));
  const auto amount_of = [&](const Measurement& sample) {
    return objective.metric == Metric::Time ? sample.elapsed.count() : sample.max_rss;
  };
  std::vector<std::int64_t> amounts = {amount_of(attempt.measured)};
  for (const Measurement& sample : attempt.earlier_samples) amounts.push_back(amount_of(sample));
  std::ranges::sort(amounts);
  const std::int64_t median = (amounts[amounts.size() / 2] + amounts[(amounts.size() - 1) / 2]) / 2;
  const auto shown = [&](std::int64_t amount) { return format_amount(objective.metric, amount); };
  if (median < objective.threshold || (objective.inclusive && median == objective.threshold)) {
    attempt.result.logs.push_back({std::string(step.span.text()), "median " + shown(median)});
    return true;
  }
  Finding finding{
      "slo",
      step.span,
      fmt::format("the median of {} runs is {}", amounts.size(), shown(median)),
      {{"range", fmt::format("{} to {}", shown(amounts.front()), shown(amounts.back()))}}};
  if (!attempt.place.options.updates_thresholds)
    return attempt.fail(Status::Fail, std::move(finding));
  attempt.result.updates.push_back(raised_threshold(step.span, objective.metric, median));
  attempt.pending_updates.push_back(std::move(finding));
  return true;
}

}  // namespace tspec::steps

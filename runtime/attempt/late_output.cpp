// What a step's background child prints or writes after that step has ended.

#include "runtime/attempt/steps.hpp"

namespace tspec::steps {
namespace {

bool reads_all_output(const Step* check) {
  if (is<ExpectTrueStep>(check)) return needs_of(*check) & kNeedsOutput;
  return phase_of(check->op) == Phase::Check &&
         !is<ExpectMatchStep, ExpectLinesStep, ExpectExitStep, ExpectFailureStep, ExpectNoCrashStep,
             ExpectTreeStep>(check);
}

// Those of the command that has just ended which more output could make false.
std::vector<const Step*> checks_at_risk(const Execution& execution) {
  std::vector<const Step*> checks;
  Stage stage = kBackgroundsUp;
  for (const Step* step : execution.procedure->steps) {
    stage += static_cast<int>(starts_command(step));
    if (stage == execution.stage && reads_all_output(step)) checks.push_back(step);
  }
  return checks;
}

void judge_again(Execution& execution, UnfinishedOutput& unfinished) {
  auto& streams = unfinished.command->streams;
  // The values of an earlier action are gone.
  const bool is_whole = streams[0].is_whole() && streams[1].is_whole() &&
                        (!execution.example || execution.example->actions.empty());
  const std::array late = {streams[0].take_all(), streams[1].take_all()};
  CommandResult& outcome = unfinished.judged->outcome;
  outcome.output += late[0] + late[1];
  if (unfinished.judged->is_split) {
    outcome.out += late[0];
    outcome.err += late[1];
  }
  execution.commands.finished = std::move(unfinished.judged);
  execution.evaluator().forget();
  const std::size_t earlier = execution.result.findings.size();
  for (const Step* check : unfinished.checks) {
    if (is_whole && is<ExpectNoMatchStep>(check)) {
      expect_no_match(execution, *as<ExpectNoMatchStep>(*check));
    } else if (is_whole && is<ExpectNoLinesStep>(check)) {
      expect_no_lines(execution, *as<ExpectNoLinesStep>(*check));
    } else {
      execution.fail(Status::Fail,
                     {"late-output", check->span, "more output came after this was checked"});
    }
  }
  if (execution.result.findings.size() == earlier) return;
  execution.result.findings.back().notes.push_back(
      {"note", "a child of this step printed it later; `wait` for it, or redirect its output"});
  execution.result.logs.push_back(make_log("late output", late[0] + late[1]));
}

}  // namespace

void watch_for_late_output(Execution& execution, Command& command) {
  if (!command.is_output_open()) return;
  std::vector<const Step*> checks = checks_at_risk(execution);
  if (checks.empty()) return;
  for (Capture& stream : command.streams) stream.keep_up_to(execution.settings().output_limit);
  execution.commands.unfinished_outputs.push_back(
      {&command, execution.commands.finished, std::move(checks)});
}

void judge_late_output(Execution& execution) {
  for (UnfinishedOutput& unfinished : std::exchange(execution.commands.unfinished_outputs, {})) {
    execution.processes().drain(*unfinished.command);
    if (unfinished.command->output_size() > 0 && execution.is_passing())
      judge_again(execution, unfinished);
  }
}

}  // namespace tspec::steps

namespace tspec {

void Execution::await_lingering_processes() {
  FinishedCommand* latest = commands.finished.get();
  const bool is_in_dialogue = commands.running && !commands.running->is_finished();
  if (!latest || !latest->command || is_in_dialogue || std::exchange(latest->is_awaited, true))
    return;
  const auto start = Clock::now();
  processes().await_lingering(*latest->command);
  evaluator().allow_more_time(Clock::now() - start);
}

}  // namespace tspec

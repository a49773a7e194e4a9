// Output that a step's background child prints after that step has been judged->
#include <algorithm>

#include "runtime/attempt/steps.hpp"

namespace tspec::steps {
namespace {

bool forbids_text(const Step& check) {
  return check.op == Op::expect_no_match || check.op == Op::expect_no_lines;
}

bool judges_whole_output(const Step& check) {
  return check.op == Op::expect_output || check.op == Op::expect_file ||
         check.op == Op::expect_json ||
         (check.op == Op::expect_true && (needs_of(check) & kNeedsOutput));
}

// Those of the command that has just ended which more output could make false.
std::vector<const Step*> checks_at_risk(const Attempt& attempt) {
  std::vector<const Step*> checks;
  Stage stage = kBeforeReady;
  for (const Step* step : all_steps(*attempt.test.procedure)) {
    stage += static_cast<int>(step->op == Op::run);
    if (stage == attempt.stage && (forbids_text(*step) || judges_whole_output(*step)))
      checks.push_back(step);
  }
  return checks;
}

void judge_again(Attempt& attempt, UnfinishedOutput& unfinished) {
  auto& streams = unfinished.command->streams;
  const bool is_whole = streams[0].is_whole() && streams[1].is_whole();
  const std::array late = {streams[0].take_all(), streams[1].take_all()};
  CommandResult& outcome = unfinished.judged->outcome;
  outcome.output += late[0] + late[1];
  if (unfinished.judged->is_split) {
    outcome.out += late[0];
    outcome.err += late[1];
  }
  attempt.finished = std::move(unfinished.judged);
  attempt.evaluator.forget();
  const std::size_t earlier = attempt.result.findings.size();
  for (const Step* check : unfinished.checks) {
    if (is_whole && forbids_text(*check)) {
      operation_entries()[static_cast<std::size_t>(check->op)](&attempt, check);
    } else {
      attempt.fail(Status::Fail,
                   {"late-output", check->span, "more output came after this was checked"});
    }
  }
  if (attempt.result.findings.size() == earlier) return;
  attempt.result.findings.back().notes.push_back(
      {"note", "a child of this step printed it later; `wait` for it, or redirect its output"});
  attempt.result.logs.push_back(make_log("late output", late[0] + late[1]));
}

}  // namespace

void watch_for_late_output(Attempt& attempt, Command& command) {
  if (!command.is_output_open()) return;
  std::vector<const Step*> checks = checks_at_risk(attempt);
  if (checks.empty()) return;
  for (Capture& stream : command.streams) stream.keep_up_to(attempt.settings.output_limit);
  attempt.unfinished_outputs.push_back({&command, attempt.finished, std::move(checks)});
}

void judge_late_output(Attempt& attempt) {
  for (UnfinishedOutput& unfinished : std::exchange(attempt.unfinished_outputs, {})) {
    attempt.processes->drain(*unfinished.command);
    if (unfinished.command->output_size() > 0 && attempt.is_passing())
      judge_again(attempt, unfinished);
  }
}

}  // namespace tspec::steps

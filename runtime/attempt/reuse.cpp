// Whether an earlier pass can stand for this attempt. That is decided after the BUILD, which may
// change an input or a fingerprint, and before any service starts. If none can, the attempt is
// observed from here on.

#include "base/digest.hpp"
#include "base/strings.hpp"
#include "runtime/attempt/explanations.hpp"
#include "runtime/attempt/steps.hpp"
#include "runtime/observing/path_states.hpp"

namespace tspec::steps {
namespace {

// Tests share an answer only if the same builds came before the question.
Digest after_builds(Execution& execution) {
  Digest digest;
  for (const BuildStep* step : find_steps<BuildStep>(execution.test().procedure->steps)) {
    std::vector<std::string> variables;
    CommandSettings(step->settings)
        .apply_env(variables, execution.evaluator(), kExpanded, kNeedsTest);
    for (const std::string& variable : variables) digest.add(variable);
    digest.add(execution.text(step->command));
  }
  return digest;
}

bool add_input(Execution& execution, const Step& step, const Digest& question,
               const std::function<void(Execution&)>& work) {
  AttemptResult answer = once_per_run(execution, {question.hex()}, work);
  for (Finding& finding : answer.findings) finding.location = step.span;
  return execution.adopt(std::move(answer));
}

// The first step to need the definition finds it.
bool may_reuse(Execution& execution) {
  std::string& definition = execution.result.definition;
  const auto& cache = execution.worker().options.cache;
  if (definition.empty() && cache) definition = cache->definition_of(execution.test());
  return !definition.empty();
}

}  // namespace

// A step for each INPUTS, whose exclusions are its own.
bool inputs(Execution& execution, const InputsStep& step) {
  if (!may_reuse(execution)) return true;
  std::string patterns;
  for (const std::string& pattern : execution.texts(step.words))
    patterns +=
        path_input(execution.worker().world.root, Input::Kind::Declared, pattern).subject + '\0';
  return add_input(
      execution, step, after_builds(execution).add("INPUTS").add(patterns),
      [&](Execution& work) { work.record_dependency(Input::Kind::Declared, patterns); });
}

// It has the test's shell, ENV and BIN, so that it finds the program that the test will.
bool fingerprint(Execution& execution, const FingerprintStep& step) {
  if (!may_reuse(execution)) return true;
  const CommandSettings& settings = execution.settings().commands;
  ShellInvocation invocation = settings.invocation(step.command, execution);
  Launch& launch = invocation.launch;
  launch.environment = settings.probe_variables();
  launch.folder = execution.worker().world.root;
  settings.apply_env(launch.environment, execution.evaluator(), kExpanded);
  settings.apply_bin(launch.environment, execution, false);
  const Input input{Input::Kind::Fingerprint, std::string(trim(step.span.text()))};
  Digest question = after_builds(execution).add(input.subject).add(invocation.script);
  for (const bash::SourcedFile& file : invocation.sourced) question.add(file.path);
  for (const auto* words : {&launch.arguments, &launch.environment}) {
    for (const std::string& word : *words) question.add(word);
  }
  return add_input(execution, step, question, [&](Execution& work) {
    const Command* command = run_to_end(work, step, std::move(invocation), Settings::kTimeout);
    if (!command) return;
    work.result.footprint.inputs[input] = Digest().add(command->streams[0].text()).hex();
    if (command->exit->code == 0) return;
    work.fail(Status::Error,
              explain_helper(work, *command, {"fingerprint", step.span}, "this command"));
  });
}

bool reuse(Execution& execution, const ReuseStep& /*step*/) {
  const WorkerContext& worker = execution.worker();
  if (!worker.options.observes || !execution.attempt.may_be_observed) return true;
  if (!worker.options.cache) return observe(execution);
  if (!may_reuse(execution)) return true;
  ExecutionResult& result = execution.result;
  if (execution.attempt.earlier_samples.empty()) {
    const auto reason = worker.options.cache->reason_to_run(
        execution.test(), result.definition, result.footprint, [&] { worker.signals.beat(); });
    if (!reason) {
      result.footprint = {};
      return execution.adopt({.status = Status::Cached});
    }
    if (worker.options.shows_environment) result.logs.push_back({"not cached", *reason + "\n"});
  }
  execution.record_dependency(Input::Kind::Kernel, "");
  execution.record_dependency(Input::Kind::Surroundings, "");
  execution.record_dependency(Input::Kind::DefaultValue, "PATH");
  execution.record_dependency(Input::Kind::DefaultValue, "");
  return observe(execution);
}

}  // namespace tspec::steps

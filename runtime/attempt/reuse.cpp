// Whether an earlier pass can stand for this attempt. That is decided after the BUILD, which may
// change an input or a fingerprint, and before any service starts.

#include "base/digest.hpp"
#include "runtime/attempt/explanations.hpp"
#include "runtime/attempt/steps.hpp"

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

bool extend_key(Execution& execution, const Step& step, const Digest& question,
                const std::function<void(Execution&)>& work) {
  AttemptResult answer = once_per_run(execution, {question.hex()}, work);
  for (Finding& finding : answer.findings) finding.location = step.span;
  std::string& key = execution.result.cache_key;
  key = Digest().add(key).add(answer.cache_key).hex();
  return execution.adopt(std::move(answer));
}

// The first step to need it starts the key. It stays empty if no pass may be reused.
bool has_key(Execution& execution) {
  std::string& key = execution.result.cache_key;
  const auto& cache = execution.worker().options.cache;
  if (key.empty() && cache) key = cache->definition_of(execution.test());
  return !key.empty();
}

}  // namespace

// A step for each INPUTS, whose exclusions are its own.
bool inputs(Execution& execution, const InputsStep& step) {
  if (!has_key(execution)) return true;
  const std::vector<std::string> patterns = execution.texts(step.words);
  Digest question = after_builds(execution).add("INPUTS");
  for (const std::string& pattern : patterns) question.add(pattern);
  return extend_key(execution, step, question, [&](Execution& work) {
    const auto heartbeat = [&] {
      work.worker().signals.beat();
      if (work.worker().signals.is_cancelled() && !work.cancelled()) throw AlreadyReported();
    };
    try {
      work.result.cache_key =
          work.worker().options.cache->digest_of_inputs(patterns, work.result.facts, heartbeat);
    } catch (const AlreadyReported&) {
      return;
    }
  });
}

// It has the test's shell, ENV and BIN, so that it finds the program that the test will.
bool fingerprint(Execution& execution, const FingerprintStep& step) {
  if (!has_key(execution)) return true;
  const CommandSettings& settings = execution.settings().commands;
  ShellInvocation invocation = settings.invocation(step.command, execution);
  Launch& launch = invocation.launch;
  launch.environment = settings.probe_variables();
  launch.folder = execution.worker().world.root;
  settings.apply_env(launch.environment, execution.evaluator(), kExpanded);
  settings.apply_bin(launch.environment, execution, false);
  Digest question = after_builds(execution).add(invocation.script);
  for (const bash::SourcedFile& file : invocation.sourced) question.add(file.path);
  for (const auto* words : {&launch.arguments, &launch.environment}) {
    for (const std::string& word : *words) question.add(word);
  }
  return extend_key(execution, step, question, [&](Execution& work) {
    const Command* command = run_to_end(work, step, std::move(invocation), Settings::kTimeout);
    if (!command) return;
    work.result.cache_key = Digest().add(command->streams[0].text()).hex();
    if (command->exit->code == 0) return;
    work.fail(Status::Error,
              explain_helper(work, *command, {"fingerprint", step.span}, "this command"));
  });
}

bool reuse(Execution& execution, const ReuseStep& /*step*/) {
  if (!has_key(execution) || !execution.attempt.earlier_samples.empty() ||
      !execution.worker().options.cache->has_pass(execution.test(), execution.result.cache_key))
    return true;
  return execution.adopt({.status = Status::Cached});
}

}  // namespace tspec::steps

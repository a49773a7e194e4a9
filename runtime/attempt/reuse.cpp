// Whether an earlier pass can stand for this attempt. That is decided after the BUILD, which may
// change an input or a fingerprint, and before any service starts.
#include <algorithm>

#include "base/digest.hpp"
#include "runtime/attempt/explanations.hpp"
#include "runtime/attempt/steps.hpp"

namespace tspec {

bool Attempt::may_be_reused() const {
  return place.options.cache && std::ranges::any_of(test.procedure->steps, [](const Step* step) {
           return step->op == Op::reuse || step->op == Op::serve;
         });
}

void Attempt::consult(std::string_view kind, std::string_view subject) {
  if (!keeps_facts_ || subject.starts_with(place.scratch + "/")) return;
  place.options.cache->record(result.facts, kind, subject);
}

std::string Attempt::image(std::string_view reference) {
  const auto pinned = place.options.images.find(reference);
  if (pinned == place.options.images.end())
    throw EvaluationError("this IMAGE does not cover the test, so it was not resolved");
  return pinned->second;
}

namespace steps {
namespace {

// Tests share an answer only if the same builds came before the question.
Digest after_builds(Attempt& attempt) {
  Digest digest;
  for (const Step* step : attempt.test.procedure->steps) {
    if (step->op != Op::build) continue;
    std::vector<std::string> variables;
    Settings::nested_in(*step, attempt)
        .apply_env(variables, attempt.evaluator, kExpanded, kNeedsTest);
    for (const std::string& variable : variables) digest.add(variable);
    digest.add(attempt.text(*step));
  }
  return digest;
}

bool extend_key(Attempt& attempt, const Step& step, const Digest& question,
                const std::function<void(Attempt&)>& work) {
  AttemptResult answer = once(attempt, {.key = question.hex()}, work);
  for (Finding& finding : answer.findings) finding.span = step.span;
  std::string& key = attempt.result.cache_key;
  key = Digest().add(key).add(answer.cache_key).hex();
  return attempt.adopt(std::move(answer));
}

// The first step to need it starts the key. It stays empty if no pass may be reused.
bool has_key(Attempt& attempt) {
  std::string& key = attempt.result.cache_key;
  const auto& cache = attempt.place.options.cache;
  if (key.empty() && cache) key = cache->definition_of(attempt.test);
  return !key.empty();
}

}  // namespace

// A step for each INPUTS, whose exclusions are its own.
bool inputs(Attempt& attempt, const Step& step) {
  if (!has_key(attempt)) return true;
  const std::vector<std::string> patterns = attempt.texts(step);
  Digest question = after_builds(attempt).add("INPUTS");
  for (const std::string& pattern : patterns) question.add(pattern);
  return extend_key(attempt, step, question, [&](Attempt& work) {
    const auto heartbeat = [&] {
      work.place.lifeline.beat();
      if (work.place.lifeline.is_cancelled() && !work.cancelled()) throw AlreadyReported();
    };
    try {
      work.result.cache_key =
          work.place.options.cache->digest_of_inputs(patterns, work.result.facts, heartbeat);
    } catch (const AlreadyReported&) {
      return;
    }
  });
}

// It has the test's shell, ENV and BIN, so that it finds the program that the test will.
bool fingerprint(Attempt& attempt, const Step& step) {
  if (!has_key(attempt)) return true;
  const Settings& settings = attempt.settings;
  ShellInvocation invocation = settings.invocation(step.arguments[0], attempt);
  Launch& launch = invocation.launch;
  launch.environment = settings.probe_variables();
  launch.folder = attempt.place.world.root;
  settings.apply_env(launch.environment, attempt.evaluator, kExpanded);
  settings.apply_bin(launch.environment, attempt, false);
  Digest question = after_builds(attempt).add(invocation.script);
  for (const bash::SourcedFile& file : invocation.sourced) question.add(file.path);
  for (const auto* words : {&launch.arguments, &launch.environment}) {
    for (const std::string& word : *words) question.add(word);
  }
  return extend_key(attempt, step, question, [&](Attempt& work) {
    const Command* command = run_to_end(work, step, std::move(invocation), Settings{}.timeout);
    if (!command) return;
    work.result.cache_key = Digest().add(command->streams[0].text()).hex();
    if (command->exit->code == 0) return;
    work.fail(Status::Error,
              explain_helper(work, *command, {"fingerprint", step.span}, "this command"));
  });
}

bool reuse(Attempt& attempt, const Step& /*step*/) {
  if (!has_key(attempt) || !attempt.earlier_samples.empty() ||
      !attempt.place.options.cache->has_pass(attempt.test, attempt.result.cache_key))
    return true;
  return attempt.adopt({.status = Status::Cached});
}

}  // namespace steps
}  // namespace tspec

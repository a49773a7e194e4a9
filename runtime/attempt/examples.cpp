#include "runtime/attempt/examples.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/files.hpp"
#include "base/linux/memory.hpp"
#include "base/strings.hpp"
#include "base/visible.hpp"
#include "runtime/attempt/native.hpp"
#include "runtime/attempt/steps.hpp"
#include "runtime/feedback/native_host.hpp"
#include "runtime/regex/regex.hpp"
#include "runtime/values/json.hpp"
#include "runtime/values/show.hpp"

namespace tspec {
namespace {

constexpr std::size_t kLongestValue = 4000;

std::vector<std::string> items_of(Evaluator& evaluator, const Formula& formula) {
  const Slot value = evaluator.evaluate(formula);
  if (!formula.type->item) return {show(evaluator, value, *formula.type)};
  const Type& type = *formula.type->item;
  return mapped(as_list(value), [&](Slot item) { return show(evaluator, item, type); });
}

std::string as_member(Evaluator& evaluator, const DrawStep& draw, Slot value) {
  return fmt::format(
      "\"{}\":{}", draw.name,
      dump_json_without_secrets(value_to_json(evaluator, value, *draw.generator->type)));
}

}  // namespace

void ExampleState::remove_folders() {
  for (std::string* made : {&folder, &home}) {
    if (!made->empty()) remove_tree(std::exchange(*made, {}));
  }
}

AttemptExamples::AttemptExamples(Attempt& attempt, const SearchStep& search)
    : attempt_(attempt),
      search_(search),
      actions_(find_step<ActStep>(search.example->steps)),
      older_commands_(attempt.processes->commands().size()) {
  const Needs needs = needs_of_steps(all_steps(*attempt.test.procedure));
  const auto is_plain_library = [&](const Step* subject) {
    Execution outside(attempt, kServicesUp);
    const auto* native = as<NativeSubjectStep>(*subject);
    return native && !feedback::is_sanitized(library_of(outside, *native));
  };
  // A fork ends without the exit handlers that write a library's counts.
  can_call_in_place_ = std::ranges::none_of(search.example->steps, starts_command) && !actions_ &&
                       (needs & kNeedsNative) && !attempt.worker.options.instrumentation &&
                       std::ranges::all_of(search.subjects, is_plain_library);
  only_evaluates_ =
      !(needs & kNeedsProcess) &&
      std::ranges::all_of(search.example->steps,
                          is<DrawStep, AssumeStep, LabelStep, CallStep, ExpectTrueStep>);
  attempt.evaluator.choices = &choices;
  attempt.evaluator.start_examples();
}

void AttemptExamples::end_example() {
  if (const Instrumentation* tool = attempt_.worker.options.instrumentation; tool && last_) {
    for (const std::string* made : {&last_->state.folder, &last_->state.home})
      tool->note_folder(*made);
  }
  if (last_) last_->state.remove_folders();
  last_.reset();
  if (attempt_.processes->commands().size() > older_commands_)
    attempt_.processes->forget_ended(older_commands_);
}

ExampleOutcome AttemptExamples::run(std::optional<std::size_t> pinned) {
  constexpr unsigned kRunsPerLook = 32;
  // An execution that only evaluated expressions, and passed, is as good as a new one.
  if (only_evaluates_ && last_ && last_->execution.is_passing()) {
    last_->state.remove_folders();
    last_->state.labels.clear();
    last_->execution.stage = kServicesUp;
  } else {
    // The state starts anew, so what it stands for must too, even after a rejected example.
    if (actions_) restart_subjects();
    end_example();
    last_.emplace(attempt_);
  }
  attempt_.evaluator.next_example();
  auto& [state, execution] = *last_;
  execution.example = &state;
  state.known_failures = &known_failures;
  const bool should_look = ++runs_ % kRunsPerLook == 0 && !attempt_.calls_in_place;
  if (should_look && attempt_.worker.signals.is_cancelled()) return ExampleOutcome::Cancelled;
  state.pinned = pinned ? attempt_.settings.pinned.at(*pinned) : nullptr;
  execution.run(*search_.example);
  for (const PerformedAction& each : state.actions) {
    if (execution.is_passing() || &each != &state.actions.back())
      passed_actions_.insert(each.action);
  }
  if (context.empty() && !execution.result.context.empty()) context = execution.result.context;
  switch (execution.result.status) {
    case Status::Pass: return ExampleOutcome::Passed;
    case Status::Skip:
      return last_->state.is_excluded ? ExampleOutcome::Excluded : ExampleOutcome::Rejected;
    case Status::Cancelled: return ExampleOutcome::Cancelled;
    default: return ExampleOutcome::Failed;
  }
}

// A call into another process takes far longer than a small function does. So a fork of this one
// runs the whole loop and calls the functions itself, while this one watches it advance.
bool AttemptExamples::run_many(Progress& progress, const std::function<void(Progress&)>& loop) {
  if (!can_call_in_place_) {
    loop(progress);
    return true;
  }
  struct Shared {
    Progress progress;
    bool has_ended;
  };
  const SharedMemory<Shared> memory(1);
  Shared* const shared = new (&memory[0]) Shared{progress, false};
  ShellInvocation invocation = Execution(attempt_, kServicesUp).native_invocation();
  invocation.launch.body = [&] {
    attempt_.calls_in_place = true;
    loop(shared->progress);
    shared->has_ended = true;
  };
  Supervisor& processes = *attempt_.processes;
  Command& searcher = processes.start(std::move(invocation), {});
  const auto& current = shared->progress.next;
  std::uint64_t seen = 0;
  auto seen_at = Clock::now();
  const auto is_over = [&] {
    const std::uint64_t now = __atomic_load_n(&current, __ATOMIC_RELAXED);
    if (std::exchange(seen, now) != now) seen_at = Clock::now();
    return searcher.exit || Clock::now() - seen_at > attempt_.settings.timeout;
  };
  processes.wait_until(is_over, {.polls = true});
  processes.stop({&searcher});
  progress = shared->progress;
  runs_ = ~0U;  // so that the next example looks for a cancellation
  return shared->has_ended;
}

bool AttemptExamples::is_cancelled() {
  attempt_.worker.signals.beat();
  return attempt_.worker.signals.is_cancelled();
}

void AttemptExamples::restart_subjects() { steps::discard_subjects(attempt_); }

void AttemptExamples::count_labels(Progress& progress) {
  std::vector<std::string>& labels = last_->state.labels;
  std::ranges::sort(labels);
  for (auto label = labels.begin(); label != labels.end();
       label = std::upper_bound(label, labels.end(), *label)) {
    if (!label->empty()) progress.count(*label);
  }
}

FailureSignature AttemptExamples::failure_signature() {
  static const Regex signal(R"(killed by (SIG[A-Z]+))");
  const std::vector<Finding>& findings = last_->execution.result.findings;
  FailureSignature signature{findings.at(0).kind + " " + findings[0].location.text()};
  if (const auto match = signal.search(findings[0].message))
    signature.crash = match->groups[1]->in(findings[0].message);
  return signature;
}

std::optional<std::vector<std::string>> AttemptExamples::distinct_items() {
  return last_->state.distinct_items;
}

Finding AttemptExamples::rejection() {
  const ExampleState* state = last_ ? &last_->state : nullptr;
  if (!state || !state->rejected_by)
    return {"assumption", search_.span, "too few examples could be checked"};
  return {"assumption", state->rejected_by->span,
          state->rejection.empty() ? "this rejects nearly every example" : state->rejection};
}

Examples::Failure AttemptExamples::failure() {
  Evaluator& evaluator = attempt_.evaluator;
  Failure failure{last_->execution.result};
  std::ranges::move(last_->execution.helper_logs(), std::back_inserter(failure.result.logs));
  std::vector<std::string> members;
  evaluator.restart_limits();
  std::vector<Note> state;
  for (const DrawStep* draw : find_steps<DrawStep>(search_.example->steps)) {
    if (draw->variable == evaluator.drawn.size()) break;
    const Slot value = evaluator.drawn[draw->variable];
    const Type& type = *draw->generator->type;
    (draw->is_state ? state : failure.values)
        .push_back({draw->name, show_quoted(evaluator, value, type, kLongestValue)});
    if (draw->is_state) continue;
    members.push_back(as_member(evaluator, *draw, value));
    // Of a record, such as a shell line, the first field says the most.
    const bool is_record = !type.fields.empty();
    failure.in_short += (failure.in_short.empty() ? "" : ", ") +
                        show_quoted(evaluator, is_record ? as_list(value)[0] : value,
                                    is_record ? *type.fields[0].type : type, kLongestValue);
  }
  if (actions_) describe_actions(failure, members);
  std::ranges::move(state, std::back_inserter(failure.values));
  failure.json = "{" + join(members, ",") + "}";
  return failure;
}

void AttemptExamples::describe_actions(Failure& failure, std::vector<std::string>& members) {
  Evaluator& evaluator = attempt_.evaluator;
  const std::string test =
      steps::transcript_of_actions(last_->execution, *actions_, failure.values);
  if (!test.empty()) failure.result.logs.push_back({std::string(kLogOfTest), test});
  const std::vector<PerformedAction>& actions = last_->state.actions;
  failure.is_of_unproven_action =
      !actions.empty() && !passed_actions_.contains(actions.back().action);
  std::vector<std::string> objects;
  for (const PerformedAction& performed : actions) {
    std::vector<std::string> words = {performed.action->name};
    std::vector<std::string> fields = {fmt::format(R"("ACTION":"{}")", words[0])};
    const auto draws = find_steps<DrawStep>(performed.action->procedure->steps);
    for (std::size_t i = 0; i < performed.values.size(); ++i) {
      const Slot value = performed.values[i];
      words.push_back(draws[i]->name + "=" +
                      show_quoted(evaluator, value, *draws[i]->generator->type, kLongestValue));
      fields.push_back(as_member(evaluator, *draws[i], value));
    }
    objects.push_back("{" + join(fields, ",") + "}");
    failure.values.push_back({fmt::format("step {}", objects.size()), join(words, " ")});
  }
  members.push_back(R"("ACTIONS":[)" + join(objects, ",") + "]");
}

std::string AttemptExamples::keep_folder_of(const std::vector<Choice>& example) {
  const Tape tape{example};
  known_failures.clear();
  choices.start_replay(tape);
  run(std::nullopt);
  std::string kept = std::exchange(last_->state.folder, {});
  last_->state.remove_folders();
  return kept;
}

namespace steps {

bool draw(Execution& execution, const DrawStep& step) {
  Evaluator& evaluator = execution.evaluator();
  if (const PinStep* pinned = execution.example->pinned) {
    evaluator.drawn.push_back(as_list(evaluator.evaluate(*pinned->value))[step.variable]);
    return true;
  }
  evaluator.choices->open(kVariableLabel);
  evaluator.drawn.push_back(evaluator.evaluate(*step.generator));
  evaluator.choices->close();
  return true;
}

bool assume(Execution& execution, const AssumeStep& step) {
  return execution.evaluator().holds(*step.condition) || execution.reject(step, {});
}

bool label(Execution& execution, const LabelStep& step) {
  std::ranges::move(items_of(execution.evaluator(), *step.value),
                    std::back_inserter(execution.example->labels));
  return true;
}

bool distinct_by(Execution& execution, const DistinctByStep& step) {
  ExampleState& example = *execution.example;
  const auto& items = example.distinct_items.emplace(items_of(execution.evaluator(), *step.value));
  const auto is_here = [&](const std::string& item) { return std::ranges::count(items, item) > 0; };
  example.is_excluded = std::ranges::any_of(*example.known_failures, [&](const auto& known) {
    return std::ranges::all_of(known, is_here);
  });
  return !example.is_excluded || execution.reject(step, {});
}

}  // namespace steps
}  // namespace tspec

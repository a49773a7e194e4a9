#include "runtime/attempt/examples.hpp"

#include <fmt/core.h>
#include <sys/mman.h>

#include <algorithm>

#include "base/files.hpp"
#include "base/strings.hpp"
#include "runtime/attempt/steps.hpp"
#include "runtime/values/json.hpp"
#include "runtime/values/show.hpp"

namespace tspec {
namespace {

constexpr std::size_t kLongestValue = 4000;

std::vector<std::string> items_of(Evaluator& evaluator, const Formula& formula) {
  const Slot value = evaluator.evaluate(formula);
  if (!formula.type->item) return {show(evaluator, value, *formula.type)};
  std::vector<std::string> items;
  for (const Slot item : as_list(value))
    items.push_back(show(evaluator, item, *formula.type->item));
  return items;
}

}  // namespace

void ExampleState::remove_folders() {
  for (std::string* made : {&folder, &home}) {
    if (!made->empty()) remove_tree(std::exchange(*made, {}));
  }
}

AttemptExamples::AttemptExamples(Attempt& attempt, const Step& search)
    : attempt_(attempt),
      search_(search),
      example_(*search.example),
      runs_commands_(std::ranges::count(example_.steps, Op::run, &Step::op) > 0),
      older_commands_(attempt.processes->commands().size()) {
  const Needs needs = needs_of_steps(all_steps(*attempt.test.procedure));
  can_call_in_place_ = !runs_commands_ && (needs & kNeedsNative) && !(needs & kNeedsProcess);
  attempt.evaluator.choices = &choices;
  attempt.evaluator.start_examples();
}

AttemptExamples::~AttemptExamples() {
  attempt_.example.reset();
  attempt_.evaluator.choices = nullptr;
}

void AttemptExamples::clear_example() {
  if (attempt_.example) attempt_.example->remove_folders();
  attempt_.fixture_paths.clear();
  attempt_.example.emplace().known_failures = &known_failures;
  attempt_.stage = kServicesUp;
  attempt_.evaluator.next_example();
  if (!attempt_.is_passing() || runs_commands_) attempt_.result = {.status = Status::Pass};
  if (attempt_.processes->commands().size() > older_commands_)
    attempt_.processes->forget_ended(older_commands_);
  if (!runs_commands_) return;
  attempt_.backgrounds.clear();
  attempt_.finished.reset();
  attempt_.unfinished_outputs.clear();
  attempt_.captures.clear();
  attempt_.next_input.reset();
  attempt_.splits_next = false;
  attempt_.output_bytes = 0;
}

Ending AttemptExamples::run(std::optional<std::size_t> pinned) {
  constexpr unsigned kRunsPerLook = 32;
  clear_example();
  const bool should_look = ++runs_ % kRunsPerLook == 0 && !attempt_.calls_in_place;
  if (should_look && attempt_.place.lifeline.is_cancelled()) return Ending::Cancelled;
  if (pinned) attempt_.example->pinned = attempt_.property.pinned.at(*pinned);
  attempt_.place.code.procedures[example_.id](&attempt_, example_.steps.data());
  if (context.empty() && !attempt_.result.context.empty()) context = attempt_.result.context;
  switch (attempt_.result.status) {
    case Status::Pass: return Ending::Passed;
    case Status::Skip: return attempt_.example->is_excluded ? Ending::Excluded : Ending::Rejected;
    case Status::Cancelled: return Ending::Cancelled;
    default: return Ending::Failed;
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
  void* memory =
      mmap(nullptr, sizeof(Shared), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  checked(memory == MAP_FAILED ? -1 : 0, "cannot share memory with a NATIVE subject");
  const auto unmap = [](Shared* mapped) { munmap(mapped, sizeof *mapped); };
  const std::unique_ptr<Shared, decltype(unmap)> shared(new (memory) Shared{progress, false},
                                                        unmap);

  ShellInvocation invocation = attempt_.native_invocation([&] {
    attempt_.calls_in_place = true;
    loop(shared->progress);
    shared->has_ended = true;
  });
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
  attempt_.place.lifeline.beat();
  return attempt_.place.lifeline.is_cancelled();
}

void AttemptExamples::restart_subjects() { steps::stop_subjects(attempt_, search_); }

void AttemptExamples::count_labels(Progress& progress) {
  std::vector<std::string>& labels = attempt_.example->labels;
  std::ranges::sort(labels);
  for (auto label = labels.begin(); label != labels.end();
       label = std::upper_bound(label, labels.end(), *label)) {
    if (!label->empty()) progress.count(*label);
  }
}

std::string AttemptExamples::failure_signature() {
  const Finding& first = attempt_.result.findings.at(0);
  return fmt::format("{} {} {}", first.kind, static_cast<const void*>(first.span.file),
                     first.span.begin);
}

std::optional<std::vector<std::string>> AttemptExamples::distinct_items() {
  return attempt_.example->distinct_items;
}

Finding AttemptExamples::rejection() {
  const ExampleState* state = attempt_.example ? &*attempt_.example : nullptr;
  if (!state || !state->rejected_by)
    return {"assumption", search_.span, "too few examples could be checked"};
  return {"assumption", state->rejected_by->span,
          state->rejection.empty() ? "this rejects nearly every example" : state->rejection};
}

Examples::Failure AttemptExamples::failure() {
  Evaluator& evaluator = attempt_.evaluator;
  Failure failure{attempt_.result};
  std::ranges::move(attempt_.helper_logs(), std::back_inserter(failure.result.logs));
  std::vector<std::string> members;
  evaluator.restart_limits();
  for (const Step* step : example_.steps) {
    if (step->op != Op::draw || failure.values.size() == evaluator.drawn.size()) continue;
    const std::string& name = step->arguments[0].pieces[0].text;
    const Slot value = evaluator.drawn[step->number];
    const Type& type = *step->formula->type;
    failure.values.push_back({name, show_quoted(evaluator, value, type, kLongestValue)});
    members.push_back(fmt::format(
        "\"{}\":{}", name, dump_json_without_secrets(value_to_json(evaluator, value, type))));
  }
  failure.json = "{" + join(members, ",") + "}";
  return failure;
}

std::string AttemptExamples::keep_folder_of(const std::vector<Choice>& example) {
  const Tape tape{example};
  known_failures.clear();
  choices.start_replay(tape);
  run(std::nullopt);
  std::string kept = std::exchange(attempt_.example->folder, {});
  attempt_.example->remove_folders();
  return kept;
}

namespace steps {

bool draw(Attempt& attempt, const Step& step) {
  Evaluator& evaluator = attempt.evaluator;
  if (const Step* pinned = attempt.example->pinned) {
    evaluator.drawn.push_back(as_list(evaluator.evaluate(*pinned->formula))[step.number]);
    return true;
  }
  evaluator.choices->open(kVariableLabel);
  evaluator.drawn.push_back(evaluator.evaluate(*step.formula));
  evaluator.choices->close();
  return true;
}

bool assume(Attempt& attempt, const Step& step) {
  return attempt.evaluator.holds(*step.formula) || attempt.reject(step, {});
}

bool label(Attempt& attempt, const Step& step) {
  std::ranges::move(items_of(attempt.evaluator, *step.formula),
                    std::back_inserter(attempt.example->labels));
  return true;
}

bool distinct_by(Attempt& attempt, const Step& step) {
  ExampleState& example = *attempt.example;
  const auto& items = example.distinct_items.emplace(items_of(attempt.evaluator, *step.formula));
  const auto is_here = [&](const std::string& item) { return std::ranges::count(items, item) > 0; };
  example.is_excluded = std::ranges::any_of(*example.known_failures, [&](const auto& known) {
    return std::ranges::all_of(known, is_here);
  });
  return !example.is_excluded || attempt.reject(step, {});
}

}  // namespace steps
}  // namespace tspec

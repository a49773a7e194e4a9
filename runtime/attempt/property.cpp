// A property as a whole: its settings, its search, and its verdict.
#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <limits>

#include "base/files.hpp"
#include "base/strings.hpp"
#include "base/visible.hpp"
#include "runtime/attempt/examples.hpp"
#include "runtime/attempt/steps.hpp"
#include "runtime/properties/store.hpp"

namespace tspec::steps {
namespace {

SearchOptions options_for(const Execution& execution, std::vector<std::vector<Choice>> stored) {
  const SearchProfile& profile = execution.worker().options.search;
  const Settings& property = execution.settings();
  if (profile.replay) return {.stored = {*profile.replay}};
  SearchOptions options{.seed = mix(profile.seed, execution.test().identity.id),
                        .examples = property.examples.value_or(profile.examples),
                        .pinned = property.pinned.size(),
                        .stored = std::move(stored),
                        .looks_for_a_pass = property.falsified != nullptr};
  if (property.budget) options.deadline = Clock::now() + *property.budget;
  if (profile.share_of) {
    const FuzzShare share = profile.share_of(execution.test());
    options.seed = mix(options.seed, share.stream);
    options.examples = std::numeric_limits<std::uint64_t>::max();
    options.deadline = share.deadline;
    options.is_called_off = &share.status->is_over;
  }
  return options;
}

FuzzSeeds seeds_of(Execution& execution) {
  namespace fs = std::filesystem;
  constexpr std::size_t kLargestInput = 60'000;
  FuzzSeeds seeds;
  for (const DictionaryStep* step : find_steps<DictionaryStep>(execution.settings().steps))
    std::ranges::move(execution.texts(step->words), std::back_inserter(seeds.tokens));
  for (const CorpusStep* step : find_steps<CorpusStep>(execution.settings().steps)) {
    for (const std::string& written : execution.texts(step->words)) {
      const std::string folder = path_from(execution.worker().world.root, written);
      if (!fs::is_directory(folder))
        throw EvaluationError("there is no folder " + folder, step->span);
      for (const fs::directory_entry& file : fs::recursive_directory_iterator(folder)) {
        if (file.is_regular_file()) seeds.inputs.push_back(read_file(file.path(), kLargestInput));
      }
    }
  }
  return seeds;
}

bool starts_programs(const Execution& execution) {
  const std::vector<const Step*> steps = all_steps(*execution.test().procedure);
  return (needs_of_steps(steps) & kNeedsProcess) || std::ranges::any_of(steps, starts_command);
}

SearchResult fuzz(Execution& execution, Examples& examples, SearchOptions options) {
  const FuzzShare share = execution.worker().options.search.share_of(execution.test());
  feedback::Coverage coverage(share.status[share.stream], starts_programs(execution));
  Fuzzer fuzzer(coverage, {execution.worker().world.root, execution.test().identity.id},
                seeds_of(execution), options.seed, share.stream == 0);
  options.fuzzer = &fuzzer;
  const auto forget = [](Attempt* attempt) { attempt->coverage = nullptr; };
  const std::unique_ptr<Attempt, decltype(forget)> lent(&execution.attempt, forget);
  lent->coverage = &coverage;
  SearchResult found = tspec::search(examples, options);
  const auto ends_search = [](const Counterexample& each) { return each.distinct_items.empty(); };
  if (std::ranges::any_of(found.counterexamples, ends_search)) share.status->is_over = true;
  return found;
}

// A library that does not load, or a program that is not there, is no fault of any example.
bool lacks_subject(const SearchResult& found) {
  if (found.counterexamples.empty()) return false;
  const AttemptResult& result = found.counterexamples[0].failure.result;
  return result.has_finding(kUnloadable) ||
         (result.status == Status::Error && !found.has_seen_pass &&
          (result.has_finding("subject-crash") || result.has_finding("shell-error")));
}

void require_all_actions(Execution& execution, const ActStep& step, const Progress& progress) {
  const PropertyResult& property = *execution.result.property;
  const SearchProfile& profile = execution.worker().options.search;
  // A replay is of one example, and one process of `tspec fuzz` may have had time for few.
  if (!execution.is_passing() || profile.replay ||
      (profile.share_of && property.examples < kEnoughToMeetAll))
    return;
  for (std::size_t i = 0; i < std::min(step.actions.size(), Progress::kMostLabels - 1); ++i) {
    if (progress.labels.at(i).examples > 0) continue;
    const op::Action& action = step.actions[i];
    execution.fail(Status::Fail, {"assumption",
                                  action.span,
                                  fmt::format("this never ran in {} examples", property.examples),
                                  {{"fix", "loosen its condition, or raise STEPS or EXAMPLES"}}});
  }
}

PropertyResult summarise(const SearchResult& found, std::uint64_t seed) {
  PropertyResult summary{
      .examples = found.examples, .rejected = found.progress.rejected, .seed = seed};
  for (const Progress::Count& count :
       std::span(found.progress.labels).first(found.progress.label_count)) {
    if (count.examples > 0) summary.labels[count.label.data()] = count.examples;
  }
  for (const Counterexample& each : found.counterexamples)
    summary.counterexamples.push_back(each.failure.json);
  return summary;
}

Finding introduce(const Execution& execution, const Counterexample& found) {
  Finding finding{"counterexample", execution.test().identity.span, "this is false for",
                  found.failure.values};
  if (!found.choices) {
    finding.message = "this is false for its EXAMPLE";
    return finding;
  }
  if (!found.reproduces) {
    finding.kind = "unreproducible";
    finding.message = "this example failed, but does not reproduce";
    finding.notes.push_back(
        {"cause", "the result depends on earlier examples, on chance or on timing"});
  } else if (!found.is_minimal) {
    finding.notes.push_back({"note", "shrinking was cut short, so a smaller example may exist"});
  }
  const SearchProfile& profile = execution.worker().options.search;
  // A stored example is tried first in any case, so a word that is too long to copy is left out.
  constexpr std::size_t kLongestWord = 2000;
  const std::string word = encode_choices(*found.choices);
  const std::string option = !found.reproduces
                                 ? fmt::format("--profile {} --seed {}", profile.name, profile.seed)
                             : word.size() <= kLongestWord ? "--replay " + word
                                                           : "";
  if (const auto& again = execution.worker().options.rerun_command)
    finding.notes.push_back({"replay", again(execution.test().identity, option)});
  return finding;
}

// A program that is broken for every input refutes nothing.
bool needs_a_pass(const Execution& execution) {
  return starts_programs(execution) ||
         (needs_of_steps(all_steps(*execution.test().procedure)) & kNeedsNative);
}

bool refutes(const Execution& execution, const SearchResult& found, const Counterexample& example) {
  const bool is_plainly_false =
      example.failure.result.findings.at(0).kind == "check" && !needs_a_pass(execution);
  const bool was_judged = example.failure.result.status != Status::Error &&
                          !example.failure.result.has_finding("setup") &&
                          !execution.attempt.lacks_program;
  return example.reproduces && was_judged && (found.has_seen_pass || is_plainly_false);
}

Finding too_few_examples(const Execution& execution, const SearchResult& found) {
  const std::uint64_t wanted =
      execution.settings().examples.value_or(execution.worker().options.search.examples);
  return {"budget",
          find_step<BudgetStep>(execution.settings().steps)->span,
          fmt::format("the time ran out after {} of {} examples", found.progress.passed, wanted),
          {{"fix",
            "raise the BUDGET, or ask for fewer EXAMPLES; to search for a set time, use `tspec "
            "fuzz --for`"}}};
}

void judge(Execution& execution, SearchResult& found, const std::vector<Finding>& introductions) {
  const Step* falsified = execution.settings().falsified;
  const auto is_refutation = [&](const Counterexample& example) {
    return refutes(execution, found, example);
  };
  if (falsified && !found.counterexamples.empty() &&
      std::ranges::all_of(found.counterexamples, is_refutation))
    return;
  for (std::size_t i = 0; i < introductions.size(); ++i) {
    Counterexample& example = found.counterexamples[i];
    AttemptResult& result = example.failure.result;
    std::ranges::sort(example.distinct_items);
    const std::string items = join(example.distinct_items, " + ");
    const auto& [place, crash] = example.signature;
    execution.result.property->causes.push_back(
        {fmt::format("{} {} {}", place, crash, items),
         items.empty() ? result.findings.empty() ? "" : result.findings[0].message : items,
         example.failure.in_short, 1 + result.findings.size(), result.logs.size()});
    execution.fail(Status::Fail, introductions[i]);
    execution.adopt(std::move(result));
  }
  if (falsified && !found.counterexamples.empty() && !found.has_seen_pass) {
    execution.fail(Status::Fail, {"check", falsified->span,
                                  "no example passed, so it may be the test that is broken"});
  }
  if (found.starvation) execution.fail(Status::Fail, std::move(*found.starvation));
  if (found.is_cancelled) execution.cancelled();
  if (execution.result.property->ran_out_of_time)
    execution.fail(Status::Timeout, too_few_examples(execution, found));
  if (falsified && execution.is_passing()) {
    execution.fail(Status::Fail, {"check", falsified->span,
                                  fmt::format("all {} examples passed", found.examples)});
  }
}

}  // namespace

bool search(Execution& execution, const SearchStep& step) {
  const AttemptOptions& options = execution.worker().options;
  const ExampleStore store(execution.worker().world.root, execution.test().identity.id);
  const bool uses_store = !execution.settings().falsified;
  ExampleStore::Contents stored = uses_store ? store.load() : ExampleStore::Contents{};
  AttemptExamples examples(execution.attempt, step);
  SearchOptions wanted = options_for(execution, std::move(stored.examples));
  const auto* actions = find_step<ActStep>(step.example->steps);
  if (actions && !options.search.replay)
    wanted.required_labels = mapped(actions->actions, label_of_action);
  SearchResult found =
      options.search.share_of ? fuzz(execution, examples, wanted) : tspec::search(examples, wanted);
  // That other actions pass says nothing of the program that this one runs.
  for (const Counterexample& each : found.counterexamples)
    found.has_seen_pass &= !each.failure.is_of_unproven_action;
  if (lacks_subject(found)) {
    examples.end_example();
    return execution.adopt(std::move(found.counterexamples[0].failure.result));
  }

  std::vector<Finding> introductions;
  for (const Counterexample& each : found.counterexamples) {
    std::vector<Note>& notes = introductions.emplace_back(introduce(execution, each)).notes;
    if (!each.choices || !each.reproduces || !uses_store) continue;
    try {
      store.save(*each.choices, each.failure.json);
    } catch (const std::system_error& error) {
      notes.push_back({"not stored", error.what()});
    }
    const std::string folder = options.keeps_failed_folders && !found.is_cancelled
                                   ? examples.keep_folder_of(*each.choices)
                                   : "";
    if (!folder.empty()) notes.push_back({"kept", folder});
  }
  examples.end_example();
  execution.processes().forget_ended(0);
  execution.result.property = summarise(found, options.search.seed);
  execution.result.property->ran_out_of_time =
      execution.settings().budget && !options.search.share_of && found.counterexamples.empty() &&
      !found.starvation && !found.is_cancelled && found.progress.passed < wanted.examples;
  execution.result.property->unreadable = std::move(stored.unreadable);
  if (found.counterexamples.empty())
    std::ranges::move(examples.context, std::back_inserter(execution.result.context));
  execution.result.has_run = true;
  judge(execution, found, introductions);
  if (examples.has_part_ended_badly && execution.is_passing()) {
    execution.fail(Status::Fail, {"subject-crash", step.span,
                                  "after some examples on another core, a subject crashed or a "
                                  "process was left behind"});
  }
  if (actions && !execution.settings().falsified)
    require_all_actions(execution, *actions, found.progress);
  return execution.is_passing();
}

}  // namespace tspec::steps

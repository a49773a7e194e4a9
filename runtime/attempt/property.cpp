// A property as a whole: its settings, its search, and its verdict.
#include <fmt/core.h>

#include <algorithm>
#include <limits>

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
  }
  return options;
}

PropertyResult summarise(const SearchResult& found, std::uint64_t seed) {
  PropertyResult summary{
      .examples = found.examples, .rejected = found.progress.rejected, .seed = seed};
  for (const Progress::Count& count :
       std::span(found.progress.labels).first(found.progress.label_count)) {
    summary.labels[count.label.data()] = count.examples;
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
  const std::string option =
      found.reproduces ? "--replay " + encode_choices(*found.choices)
                       : fmt::format("--profile {} --seed {}", profile.name, profile.seed);
  if (const auto& again = execution.worker().options.rerun_command)
    finding.notes.push_back({"replay", again(execution.test().identity, option)});
  return finding;
}

// A program that is broken for every input refutes nothing.
bool needs_a_pass(const Execution& execution) {
  const std::vector<const Step*> steps = all_steps(*execution.test().procedure);
  return (needs_of_steps(steps) & (kNeedsProcess | kNeedsNative)) ||
         std::ranges::any_of(steps, starts_command);
}

bool refutes(const Execution& execution, const SearchResult& found, const Counterexample& example) {
  const bool is_plainly_false =
      example.failure.result.findings.at(0).kind == "check" && !needs_a_pass(execution);
  const bool never_ran = example.failure.result.status == Status::Error &&
                         example.failure.result.findings[0].kind != "evaluation";
  return example.reproduces && !never_ran && (found.has_seen_pass || is_plainly_false);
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

bool judge(Execution& execution, SearchResult& found, const std::vector<Finding>& introductions) {
  const Step* falsified = execution.settings().falsified;
  const auto is_refutation = [&](const Counterexample& example) {
    return refutes(execution, found, example);
  };
  if (falsified && !found.counterexamples.empty() &&
      std::ranges::all_of(found.counterexamples, is_refutation))
    return true;
  for (std::size_t i = 0; i < introductions.size(); ++i) {
    AttemptResult& result = found.counterexamples[i].failure.result;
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
  return execution.is_passing();
}

}  // namespace

bool search(Execution& execution, const SearchStep& step) {
  const AttemptOptions& options = execution.worker().options;
  const ExampleStore store(execution.worker().world.root, execution.test().identity.id);
  const bool uses_store = !execution.settings().falsified;
  ExampleStore::Contents stored = uses_store ? store.load() : ExampleStore::Contents{};
  AttemptExamples examples(execution.attempt, step);
  const SearchOptions wanted = options_for(execution, std::move(stored.examples));
  SearchResult found = tspec::search(examples, wanted);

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
  return judge(execution, found, introductions);
}

}  // namespace tspec::steps

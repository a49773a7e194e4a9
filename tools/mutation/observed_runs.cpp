// The builds and tests of a job that are observed, to learn what they use outside its copy.
#include <algorithm>
#include <filesystem>

#include "tools/mutation/confinement.hpp"
#include "tools/mutation/machine.hpp"
#include "tools/mutation/mutant_runner.hpp"

namespace tspec::mutation {

Trial MutantRunner::observe_builds(const Plan& plan, const RunOptions& options,
                                   const Limits& limits) {
  if (can_observe_) {
    Trial observed = run_observed(plan, options, limits).trial;
    if (!observed.failure) return observed;
  }
  Trial trial = run(plan, options, limits);
  if (!trial.failure) machine_parts_.merge(machine_parts_if_unobserved());
  return trial;
}

// Observing can make a test fail, as it does one that runs sudo, so only a plain run may stop it
// all.
Trial MutantRunner::test_first(const std::vector<std::size_t>& tests,
                               std::set<std::size_t>& unreliable) {
  const auto observe_all = [&] {
    restore();
    return run_observed(plan_of(tests), options_with_retries(tests),
                        {.memory = setup_.memory_limit});
  };
  if (!can_observe_) return test_clean(tests);
  const ObservedTrial first = observe_all();
  const auto& failure = first.trial.failure;
  const bool has_retried = tally(first.trial.run).flaky > 0;
  if (!failure && !(has_retried && first.was_disturbed) &&
      !has_skipped_wrongly(tests, first.trial)) {
    note_passes(tests, first.trial);
    return first.trial;
  }
  Trial trial = test_clean(tests);
  if (trial.failure) return trial;
  const Trial second = observe_all().trial;
  has_observing_failed_ = second.failure || has_skipped_wrongly(tests, second);
  if (has_observing_failed_) {
    machine_parts_.merge(machine_parts_if_unobserved());
  } else if (failure && !first.was_disturbed) {
    unreliable.insert(tests[failure->position]);
  }
  return trial;
}

bool MutantRunner::has_skipped_wrongly(const std::vector<std::size_t>& tests,
                                       const Trial& observed) {
  std::vector<std::size_t> skipped;
  for (std::size_t i = 0; i < tests.size(); ++i) {
    if (observed.run.tests[i].status == Status::Skip) skipped.push_back(tests[i]);
  }
  const Trial plain = run(plan_of(skipped), options_, {.memory = setup_.memory_limit});
  return tally(plain.run).skipped < skipped.size();
}

std::optional<ObservedTrial> MutantRunner::observe(std::size_t test, Try kind) {
  if (!can_observe_) return std::nullopt;
  note_opened_files();
  return run_observed(plan_of({test}), options_, limits_of({test}, kind));
}

bool MutantRunner::has_new_denial(std::size_t test, const OutsideUse& use) {
  if (!setup_.allowances || use.writes.empty()) return false;
  const auto folder_of = [](const std::filesystem::path& path) {
    return (path.parent_path() / "").native();
  };
  const auto [usual, is_new] = usual_denials_.try_emplace(test);
  if (is_new) {
    std::map<std::string, int> runs;
    for (int i = 0; i < 2; ++i) {
      restore();
      const auto clean = run_observed(plan_of({test}), options_, limits_of({test}, Try::Final));
      for (const std::string& path : clean.use.writes) ++runs[path];
    }
    for (const auto& [path, count] : runs)
      usual->second.insert(count == 2 ? path : folder_of(path));
  }
  const std::set<std::string>& known = usual->second;
  return std::ranges::any_of(use.writes, [&](const std::string& path) {
    return !known.contains(path) && !known.contains(folder_of(path));
  });
}

ObservedTrial MutantRunner::run_observed(const Plan& plan, const RunOptions& options,
                                         const Limits& limits) {
  const auto run_in_fork = [&] {
    // It would take the events away from the job.
    reading_.reset();
    return run(plan, options, limits);
  };
  ObservedTrial observed =
      observe_trial(run_in_fork, [&] { reading_->collect(); }, bounds_of(setup_, site_));
  machine_parts_.merge(machine_parts_in(observed.use));
  observed.was_disturbed |= has_observing_failed_;
  return observed;
}

}  // namespace tspec::mutation

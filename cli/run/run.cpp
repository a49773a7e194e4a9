// tspec run and tspec fuzz
#include <unistd.h>

#include "cli/reports/presentation.hpp"
#include "cli/run/caching.hpp"
#include "cli/run/fuzz.hpp"
#include "cli/run/search_profile.hpp"
#include "cli/run/updates.hpp"
#include "cli/run_planner.hpp"
#include "cli/shard.hpp"
#include "cli/slurm/submission.hpp"
#include "cli/slurm/task.hpp"
#include "compiler/expand/resolve.hpp"
#include "runtime/scheduling/interrupts.hpp"
#include "runtime/scheduling/pool.hpp"

namespace tspec {
namespace {

// Loads, selects and compiles the tests. Throws on invalid input.
struct Preparation {
  Preparation(const Options& options, const OutputStream& screen)
      : workspace(options, Workspace::Warnings::Show), planner(options, workspace) {
    auto tests = options.fuzz_time ? fuzzable(planner.select()) : planner.select();
    if (options.task) narrow_to_task(*options.task, tests);
    run_options = {
        .jobs = options.no_capture ? 1 : (options.jobs != 0 ? options.jobs : usable_cores()),
        .fails_fast = options.fail_fast,
        .attempt = {.search = search_profile(options, workspace, tests),
                    .advisory_checks = workspace.policy().advisory,
                    .builds = !options.no_build,
                    .keeps_passing_logs = options.verbose || options.report_output,
                    .shows_surroundings = options.verbose,
                    .keeps_failed_folders = options.keep_tmp,
                    .updates_snapshots = options.update,
                    .updates_thresholds = options.update_slo,
                    .echo = options.no_capture ? screen.fd() : -1,
                    .is_interactive = options.no_capture && isatty(STDIN_FILENO)},
        .retry_budget = workspace.policy().retry_budget};
    plan = workspace.compile(
        tests, options.fuzz_time || is_worth_optimising(tests, run_options.attempt.search));
    if (options.task) planner.know(join_tasks(*options.task, run_options.attempt));
    if (!options.fuzz_time) planner.narrow_by_annotation(plan);
    shard = narrow_to_shard(options, workspace, plan);
    if (!options.fuzz_time && !options.on) {
      run_options.treatments = planner.treatments(plan);
      if (run_options.jobs > 1) run_options.expected_seconds = planner.expected_seconds(plan);
    }
    prepare_caching(options, workspace, plan, run_options);
  }

  // What only reports say of a run.
  void label(RunResult& run) const {
    run.shard = shard;
    for (std::size_t i = 0; i < plan.tests.size(); ++i) {
      run.tests[i].hash = hash_of(*plan.tests[i], workspace.world(), plan.code);
      run.tests[i].position = plan.tests[i] - workspace.all_tests().data();
    }
  }

  Workspace workspace;
  RunPlanner planner;
  Plan plan;
  RunOptions run_options;
  std::optional<ShardPlace> shard;
};

RunResult run_here(const Options& options, const Preparation& prepared,
                   UpdatingObserver& observer) {
  const auto& [workspace, planner, plan, run_options, shard] = prepared;
  RunResult run = options.fuzz_time ? fuzz_plan(plan, workspace.world(), run_options,
                                                *parse_duration(*options.fuzz_time), observer)
                                    : run_plan(plan, workspace.world(), run_options, observer);
  observer.apply_updates(run, run_options.treatments);
  remember_passes(workspace, run);
  if (!options.fuzz_time && (options.json || options.junit)) prepared.label(run);
  return run;
}

}  // namespace

int run_command(const Options& options) {
  if (const auto problem = form_problem(TextForm::Duration, options.fuzz_time.value_or("1")))
    throw Refusal("--for: " + *problem);
  Presentation presentation(options);
  if (!options.task) presentation.files.empty_earlier_reports(presentation.reporting);
  Preparation* prepared = nullptr;
  std::optional<Submission> submission;
  try {
    prepared = &until_exit<Preparation>(options, presentation.screen);
    catch_interrupts(prepared->run_options.attempt.is_interactive);
    if (options.on) {
      submission.emplace(options, prepared->workspace, prepared->plan,
                         prepared->run_options.attempt, prepared->planner.known_ids());
    }
  } catch (const std::exception& error) {
    presentation.replace_stale_reports(error);
    throw;
  }
  presentation.reporting.metadata = {{"version", TSPEC_VERSION},
                                     {"profile", prepared->run_options.attempt.search.name}};
  UpdatingObserver observer(presentation.console);
  const RunResult run =
      submission ? submission->await(presentation.console) : run_here(options, *prepared, observer);
  if (!options.fuzz_time) prepared->planner.record(run);
  return presentation.finish(run, observer);
}

}  // namespace tspec

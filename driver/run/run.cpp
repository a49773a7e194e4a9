#include "driver/run/run.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include "base/linux/cpu_load.hpp"
#include "base/linux/memory.hpp"
#include "base/linux/system.hpp"
#include "compiler/expand/resolve.hpp"
#include "driver/queue.hpp"
#include "driver/reports/report_files.hpp"
#include "driver/rerun_command.hpp"
#include "driver/run/caching.hpp"
#include "driver/run/cluster.hpp"
#include "driver/run/fuzz.hpp"
#include "driver/run/search_profile.hpp"
#include "driver/run/updates.hpp"
#include "driver/shard.hpp"
#include "runtime/scheduling/interrupts.hpp"
#include "tools/coverage/collector.hpp"
#include "tools/selection/shuffle.hpp"

namespace tspec {
namespace {

RunRequest completed(RunRequest request) {
  if (const auto problem = form_problem(TextForm::Duration, request.fuzz_time.value_or("1")))
    throw UserError("--for: " + *problem);
  if (request.queue.url) require_valid(request.queue);
  request.inputs.creates_expected_files = request.update;
  if (request.fuzz_time && !request.profile.seed) request.profile.seed = random_seed();
  return request;
}

// Without its BUILD, a test would pass on an old program in the name of new sources.
bool may_reuse_passes(const RunRequest& request) {
  return !request.no_cache && !request.no_build && !request.no_capture && !request.update &&
         !request.update_slo && request.repeat == 0 && !request.reports.coverage;
}

void shuffle(std::string seed, Plan& plan, Notices& notices) {
  if (seed == kRandomSeed) seed = std::to_string(random_seed() % 1'000'000);
  notices.note("the order is that of --shuffle=" + shell_word(seed));
  plan.tests = shuffled(std::move(plan.tests), seed);
}

void narrow_to_results(const RunResult& run, Plan& plan) {
  std::unordered_set<std::size_t> positions;
  for (const TestResult& result : run.tests) {
    if (!result.test.is_service) positions.insert(result.position);
  }
  std::erase_if(plan.tests, [&](const Test* test) { return !positions.contains(test->position); });
}

void require_one_command(const Plan& plan) {
  if (plan.tests.size() != 1) {
    throw UserError(fmt::format("that names {}; give one id, such as {}",
                                counted(plan.tests.size(), "test"),
                                shell_word(plan.tests.at(0)->identity.id)));
  }
  if (std::ranges::none_of(plan.tests[0]->procedure->steps, starts_command))
    throw UserError(
        "a property has no folder of its own; `tspec run --keep-tmp` keeps that of a "
        "counterexample");
}

}  // namespace

Run::Run(RunRequest request, Notices& notices, int screen)
    : request_(completed(std::move(request))),
      workspace_(request_.inputs, notices, Workspace::Warnings::Show),
      planner_(request_.selection, workspace_, !request_.no_history) {
  const bool fuzzes = request_.fuzz_time.has_value();
  const auto& task = request_.cluster.task;
  auto tests = fuzzes ? fuzzable(planner_.select()) : planner_.select();
  if (task) narrow_to_task(*task, tests);
  const auto rerun = [this](const TestIdentity& test, const std::string& option) {
    return rerun_command(request_.inputs, test, option);
  };
  options_ = {
      .jobs = request_.no_capture ? 1 : (request_.jobs != 0 ? request_.jobs : usable_cores()),
      .fails_fast = request_.fail_fast,
      .attempt = {.rerun_command = rerun,
                  .search = search_profile(request_.profile, workspace_, tests),
                  .advisory_checks = workspace_.policy().advisory,
                  .builds = request_.no_build ? Builds::Skipped : Builds::Included,
                  .keeps_passing_logs = request_.verbose || request_.report_output,
                  .shows_environment = request_.verbose,
                  .keeps_failed_folders = request_.keep_tmp,
                  .updates_snapshots = request_.update,
                  .updates_thresholds = request_.update_slo,
                  .opens_shell = request_.opens_shell,
                  .echo = request_.no_capture ? screen : -1,
                  .is_interactive = request_.no_capture && isatty(STDIN_FILENO)},
      .retry_budget = workspace_.policy().retry_budget};
  plan_ = workspace_.compile(tests, fuzzes || is_worth_optimising(tests, options_.attempt.search));
  if (task) planner_.know(join_tasks(*task, options_.attempt));
  planner_.narrow_by_annotation(plan_);
  shard_ = narrow_to_shard(request_.shard, request_.reports.json, options_.attempt.builds,
                           workspace_, plan_);
  if (request_.queue.url)
    shard_ = {.strategy = std::string(kQueueStrategy), .tests = plan_.tests.size()};
  if (request_.selection.shuffle) shuffle(*request_.selection.shuffle, plan_, notices);
  if (request_.opens_shell) {
    require_one_command(plan_);
  } else if (!fuzzes && !request_.cluster.on) {
    options_.treatments = planner_.treatments(plan_, request_.fail_on_flaky, request_.repeat);
    if (options_.jobs > 1 && !request_.selection.shuffle)
      options_.expected_seconds = planner_.expected_seconds(plan_);
  }
  pin_images(plan_, options_.attempt);
  if (may_reuse_passes(request_)) open_cache(workspace_, plan_, options_);
}

RunResult Run::heading() const {
  RunResult run = unstarted_run({});
  run.shard = shard_;
  run.metadata = {{"version", TSPEC_VERSION}, {"profile", options_.attempt.search.name}};
  run.folder = folder_in_ci_checkout();
  return run;
}

std::unique_ptr<Executor> Run::choose_executor() {
  if (request_.fuzz_time)
    return std::make_unique<FuzzExecutor>(*parse_duration(*request_.fuzz_time));
  if (request_.queue.url)
    return queue_executor(request_, workspace_, planner_, plan_, options_, heading());
  if (!request_.cluster.on) return std::make_unique<LocalExecutor>();
  return slurm_executor(request_, workspace_, plan_, options_.attempt, planner_.known_ids());
}

RunResult Run::execute(Observer& observer) {
  catch_interrupts(options_.attempt.is_interactive);
  UpdatingObserver updating(observer, workspace_, request_.reviewer);
  PassKeeper keeper;
  options_.footprints = &keeper;
  const SharedMemory<std::atomic<std::size_t>> spare_jobs(1);
  if (options_.jobs > 1) options_.attempt.spare_jobs = &spare_jobs[0];
  std::optional<coverage::Collector> collector;
  if (request_.reports.coverage)
    options_.attempt.instrumentation = &collector.emplace(workspace_.world().root);
  const CpuLoad load(request_.busy_loops);
  const std::unique_ptr<Executor> executor = choose_executor();
  RunResult run = executor->run(plan_, options_, updating);
  if (request_.queue.url) narrow_to_results(run, plan_);
  if (collector) {
    run.coverage = std::make_shared<LineCoverage>(collector->collect(plan_, run));
    executor->share_coverage(run.coverage);
  }
  const RunResult common = heading();
  std::tie(run.shard, run.metadata, run.folder) =
      std::tie(common.shard, common.metadata, common.folder);
  if (request_.fuzz_time) return run;
  // On a cluster, each task has done this for its own tests.
  if (!request_.cluster.on) {
    updating.apply_updates(run, options_.treatments);
    remember_passes(workspace_, plan_, run, keeper);
    const bool shows_hashes = request_.reports.json || request_.reports.junit;
    for (std::size_t i = 0; shows_hashes && i < plan_.tests.size(); ++i)
      run.tests[i].hash = hash_of(*plan_.tests[i], workspace_.world(), plan_.code);
  }
  // Under a debugger, or for one replayed example, a time or a pass says little about the test.
  planner_.record(run, !request_.no_capture && !request_.profile.replay);
  std::ranges::move(executor->failures_of_run(), std::back_inserter(run.tests));
  return run;
}

}  // namespace tspec

// tspec run and tspec fuzz
#include <fmt/core.h>

#include "base/variables.hpp"
#include "base/visible.hpp"
#include "cli/commands/commands.hpp"
#include "cli/presentation.hpp"
#include "cli/review.hpp"
#include "cli/shared_options.hpp"
#include "driver/run/run.hpp"
#include "driver/run/watcher.hpp"
#include "runtime/scheduling/interrupts.hpp"

namespace tspec {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMostJobs = 1024;
constexpr std::size_t kMostRepeats = 100'000;

struct RunArguments {
  RunRequest request;
  bool watches = false;
  bool reviews = false;
};

int run_once(const RunArguments& arguments) {
  RunRequest request = arguments.request;
  Presentation presentation({.reports = request.reports,
                             .reports_passing_output = request.report_output,
                             .verbose = request.verbose,
                             .announces_starts = request.no_capture,
                             .no_skips = request.no_skips,
                             .is_shadow = request.shard.is_shadow,
                             .asks_questions = arguments.reviews});
  if (arguments.reviews) request.reviewer = reviewer_on(presentation.screen);
  request.update |= arguments.reviews;
  if (!request.cluster.task) presentation.files.empty_earlier_reports();
  return presentation.present([&] {
    return until_exit<Run>(request, notices(), presentation.screen.fd())
        .execute(presentation.console);
  });
}

void say(const std::string& line) { standard_error().write(visible_line(line) + "\n"); }

int watch(RunArguments arguments) {
  Watcher watcher(arguments.request.inputs, arguments.request.reports);
  catch_interrupts(false);
  SelectionOptions& next = arguments.request.selection;
  next.leaves_cached_to_cache = !arguments.request.no_cache;
  Watcher::Files written_last_time;
  while (interrupting_signal() == 0) {
    bool has_run = true;
    try {
      run_once(arguments);
    } catch (const UserError& refusal) {
      notices().error(refusal.what());
      has_run = false;
    }
    // A file that changes during two runs in a row is the tests' own doing, and would never end.
    const Watcher::Files written = watcher.take_changes();
    Watcher::Files changed;
    for (const std::string& path : written) {
      if (!written_last_time.contains(path)) {
        changed.insert(path);
      } else {
        say(fmt::format("not rerun for {}, which changes whenever the tests run",
                        fs::proximate(path).native()));
      }
    }
    written_last_time = written;
    if (interrupting_signal() == 0) say("watching for changes; Ctrl-C ends");
    watcher.await(changed);
    if (interrupting_signal() != 0) break;
    say(fmt::format("changed: {}{}", fs::proximate(*changed.begin()).native(),
                    changed.size() > 1 ? fmt::format(" and {} more", changed.size() - 1) : ""));

    // What a refused run was asked for is still owed.
    if (has_run) {
      next.changed.reset();
      next.affected_by.reset();
      next.affected.clear();
    }
    if (has_run || next.is_by_change()) {
      next.affected.insert(next.affected.end(), changed.begin(), changed.end());
    }
  }
  return kSignalled + interrupting_signal();
}

// Those that run and fuzz share.
RunArguments& add_run_options(Subcommand& command) {
  auto& arguments = command.make<RunArguments>();
  RunRequest& request = arguments.request;
  add_filters(command, request.inputs, request.selection.filter);
  command.option("-j,--jobs", request.jobs, "N", "Tests at once (default: the usable cores)")
      .between(1, kMostJobs)
      .last_counts();
  command.flag("-v,--verbose", request.verbose, "Show every test with its command and output");
  command.flag("--fail-fast", request.fail_fast, "Stop at the first failure");
  command.flag("--no-skips", request.no_skips, "Fail the run if a test is skipped");
  command.flag("--no-build", request.no_build, "Do not run BUILD commands");
  command.flag("--no-capture", request.no_capture, "One test at a time, on this terminal");
  command.flag("--keep-tmp", request.keep_tmp, "Keep the folders of failed tests");
  command.option("--seed", request.profile.seed, "N", "Where random numbers start").not_negative();
  add_reports(command, request.reports);
  command.heading("Reports");
  command.flag("--report-output", request.report_output,
               "Put the output of passing tests into reports");
  command.heading();
  command.prepare([&] {
    const std::string bazel_report = own_variable("XML_OUTPUT_FILE");
    if (!request.reports.junit && !request.cluster.task && !bazel_report.empty())
      request.reports.junit = bazel_report;
  });
  command.footer("What follows -- is given to the tests as {{ARGS}}.");
  command.action([&] { return arguments.watches ? watch(arguments) : run_once(arguments); });
  return arguments;
}

void add_cluster(Subcommand& run, ClusterOptions& cluster, const ShardOptions& shard) {
  run.heading("Shards");
  Option on = run.option("--on", cluster.on, "", "Run on a cluster").among({"slurm"});
  for (const char* local : {"--shard", "--watch", "--update", "--review", "--update-slo",
                            "--no-capture", "--replay", "--shuffle", "--busy"})
    on.excludes(local);
  run.option("--shards", cluster.shards, "N", "Tasks on the cluster (default: by the TARGET)")
      .between(1, kMostRepeats);
  run.option("--sbatch", cluster.sbatch, "OPTION", "An option for sbatch, as in --sbatch=--time=30")
      .needs("--on");
  run.option("--queue-timeout", cluster.queue_timeout, "TIME",
             "Give up if no task runs for this long (default: 1h)")
      .needs("--on");
  run.option("--task", cluster.task, "", "").hidden();
  run.prepare([&] {
    if (cluster.shards && !cluster.on)
      throw UserError("--shards requires --on slurm; to run one part here, write --shard I/N");
    if (shard.is_shadow && !shard.part && !cluster.on) throw UserError(kShadowWithoutShard);
  });
}

void add_queue_job(Subcommand& run, RunRequest& request) {
  Option queue = add_queue(run, request.queue, "Take tests from a queue that jobs share in Redis");
  for (const char* other : {"--shard", "--on", "--watch", "--update", "--review", "--update-slo",
                            "--shuffle", "--last-failed", "--replay", "--no-capture"})
    queue.excludes(other);
  run.option("--lease", request.queue.lease, "TIME",
             "A job that is silent for this long loses its tests (default: 15s)")
      .needs("--queue");
  add_may_differ(run, request.queue.may_differ);
  run.prepare([&] { request.selection.is_for_shards |= request.queue.url.has_value(); });
}

}  // namespace

void add_run(Subcommand top) {
  Subcommand run = top.subcommand("run", "Run tests");
  auto& [request, watches, reviews] = add_run_options(run);
  add_narrowing(run, request.inputs, request.selection);
  run.option("--repeat", request.repeat, "N", "Run each test this many times")
      .between(1, kMostRepeats);
  run.flag("--fail-on-flaky", request.fail_on_flaky,
           "Fail the run if a test passes only on a retry");
  run.flag("--watch", watches, "Rerun what each saved file affects");
  run.flag("--no-history", request.no_history, "Neither read nor write the history");
  run.option("--shuffle", request.selection.shuffle, "[=SEED]",
             "Start the tests in a random order");
  run.option("--busy", request.busy_loops, "N", "Keep this many busy loops running meanwhile")
      .between(1, kMostJobs);
  run.flag("--cache", request.inputs.caches_all, "Reuse passes as if every suite said CACHE");
  run.flag("--no-cache", request.no_cache, "Neither reuse nor store passes");
  run.flag("--update", request.update, "Rewrite snapshots that no longer match");
  run.flag("--review", reviews, "The same, but show each change and ask");
  run.flag("--update-slo", request.update_slo, "Raise breached SLO thresholds");
  run.option("--profile", request.profile.name, "NAME",
             "How hard to try properties: dev, ci, deep");
  run.option("--replay", request.profile.replay, "WORD", "Try just this counterexample");
  add_shard(run, request.shard, request.selection);
  add_cluster(run, request.cluster, request.shard);
  add_queue_job(run, request);
  run.heading("Reports");
  Option coverage = run.option("--coverage", request.reports.coverage, "FILE",
                               "Write the lines that the tests reach, as LCOV");
  // A rerun would replace the whole report with a part, and measuring distorts times.
  for (const char* other : {"--watch", "--on", "--update-slo"}) coverage.excludes(other);
}

void add_fuzz(Subcommand top) {
  Subcommand fuzz = top.subcommand("fuzz", "Search for counterexamples on all cores");
  RunRequest& request = add_run_options(fuzz).request;
  fuzz.option("--for", request.fuzz_time, "TIME", "How long, such as 10m").required();
}

}  // namespace tspec

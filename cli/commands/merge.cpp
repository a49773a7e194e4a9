// tspec merge
#include "driver/merge.hpp"
#include "cli/commands/commands.hpp"
#include "cli/presentation.hpp"
#include "cli/shared_options.hpp"
#include "driver/queue.hpp"
#include "tools/reports/wording.hpp"

namespace tspec {
namespace {

struct MergeOptions {
  std::vector<std::string> paths;
  QueueOptions queue;
  std::string queue_timeout = "1m";
  PresentationOptions shown{.reports_passing_output = true};
};

int merge(const MergeOptions& options) {
  if (options.paths.empty() && !options.queue.url)
    throw UserError("name the reports to merge, or give --queue and --build");
  refuse_to_replace_an_input(options.paths, options.shown.reports);
  Presentation presentation(options.shown);
  const int code = presentation.present([&] {
    RunResult run =
        options.queue.url
            ? merge_queue(options.queue, options.queue_timeout, options.shown.reports, notices())
            : merge_files(options.paths, options.shown.reports, notices());
    presentation.console.run_started(run.tests.size(), 1);
    for (const TestResult& result : run.tests) {
      if (!options.shown.verbose && !reports::has_failed(result)) continue;
      presentation.console.test_started(result.test);
      presentation.console.test_finished(result);
    }
    return run;
  });
  // It is a shard that was interrupted, and not this command.
  return code > kSignalled ? kTestFailed : code;
}

}  // namespace

void add_merge(Subcommand top) {
  Subcommand command = top.subcommand("merge", "Join the results of shards, or of a queue's jobs");
  auto& options = command.make<MergeOptions>();
  command.option("reports", options.paths, "", "Files, or folders of them");
  command.flag("-v,--verbose", options.shown.verbose, "Show every test");
  command.flag("--no-skips", options.shown.no_skips, "Fail if a test was skipped");
  add_reports(command, options.shown.reports);
  command.heading("Reports");
  command.option("--coverage", options.shown.reports.coverage, "FILE",
                 "Write the lines that the shards or jobs reached, as LCOV");
  add_queue(command, options.queue, "Wait for a build in this Redis, and report on it")
      .excludes("reports");
  command
      .option("--queue-timeout", options.queue_timeout, "TIME",
              "Give up if the build has no job for this long (default: 1m)")
      .needs("--queue");
  command.action([&] { return merge(options); });
}

}  // namespace tspec

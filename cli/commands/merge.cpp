// tspec merge
#include "driver/merge.hpp"
#include "cli/commands/commands.hpp"
#include "cli/presentation.hpp"
#include "cli/shared_options.hpp"
#include "tools/reports/wording.hpp"

namespace tspec {
namespace {

struct MergeOptions {
  std::vector<std::string> paths;
  PresentationOptions shown{.reports_passing_output = true};
};

int merge(const MergeOptions& options) {
  refuse_to_replace_an_input(options.paths, options.shown.reports);
  Presentation presentation(options.shown);
  const int code = presentation.present([&] {
    RunResult run = merge_files(options.paths, options.shown.reports, notices());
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
  Subcommand command = top.subcommand("merge", "Join the JSON reports of shards");
  auto& options = command.make<MergeOptions>();
  command.option("reports", options.paths, "", "Files, or folders of them").required();
  command.flag("-v,--verbose", options.shown.verbose, "Show every test");
  command.flag("--no-skips", options.shown.no_skips, "Fail if a test was skipped");
  add_reports(command, options.shown.reports);
  command.heading("Reports");
  command.option("--coverage", options.shown.reports.coverage, "FILE",
                 "Write the lines that the shards reached, as LCOV");
  command.action([&] { return merge(options); });
}

}  // namespace tspec

// tspec run and tspec fuzz
#include <unistd.h>

#include "cli/again.hpp"
#include "cli/fuzz.hpp"
#include "cli/report_files.hpp"
#include "cli/search_profile.hpp"
#include "cli/stream.hpp"
#include "cli/updates.hpp"
#include "cli/workspace.hpp"
#include "runtime/scheduling/dispatcher.hpp"
#include "runtime/scheduling/interrupts.hpp"
#include "runtime/scheduling/pool.hpp"

namespace tspec {
namespace {

RunOptions run_options(const Options& options, const OutputStream& screen) {
  return {.jobs = options.no_capture ? 1 : (options.jobs != 0 ? options.jobs : usable_cores()),
          .fails_fast = options.fail_fast,
          .attempt = {.builds = !options.no_build,
                      .keeps_passing_logs = options.verbose,
                      .keeps_failed_folders = options.keep_tmp,
                      .updates_snapshots = options.update,
                      .updates_thresholds = options.update_slo,
                      .echo = options.no_capture ? screen.fd() : -1,
                      .is_interactive = options.no_capture && isatty(STDIN_FILENO)}};
}

int exit_code(const RunResult& run, const Options& options) {
  if (run.signal != 0) return kSignalled + run.signal;
  const Tally counts = tally(run);
  const std::size_t accepted = counts.passed + (options.no_skips ? 0 : counts.skipped);
  return accepted == run.tests.size() ? kAllWell : kTestFailed;
}

}  // namespace

int run_command(const Options& options) {
  ReportFiles reports(options);
  const AgainCommand again = [&](const TestIdentity& test) { return again_command(options, test); };
  if (const auto problem = form_problem(TextForm::Duration, options.fuzz_time.value_or("1")))
    throw Refusal("--for: " + *problem);
  std::optional<Workspace> workspace;
  Plan plan;
  SearchProfile search;
  try {
    workspace.emplace(options, Workspace::Warnings::Show);
    const auto tests = options.fuzz_time ? fuzzable(workspace->select()) : workspace->select();
    search = search_profile(options, *workspace, tests);
    plan = workspace->compile(tests, options.fuzz_time || is_worth_optimising(tests, search));
  } catch (const std::exception& error) {
    // So that the report of an earlier run is not taken for this one's.
    const auto* refusal = dynamic_cast<const Refusal*>(&error);
    if (!refusal || refusal->code != kNothingSelected) reports.keep_existing_files_only();
    reports.write({}, again);
    throw;
  }

  OutputStream& screen = reports.takes_stdout() ? standard_error() : standard_output();
  Console console([&](std::string_view text) { screen.write(text); },
                  {.palette = screen.palette(),
                   .live = screen.is_terminal(),
                   .verbose = options.verbose,
                   .announce_starts = options.no_capture,
                   .skips_fail = options.no_skips,
                   .columns = [&] { return screen.columns(); },
                   .again = again});
  UpdatingObserver observer(console);
  RunOptions how = run_options(options, screen);
  how.attempt.search = std::move(search);
  catch_interrupts(how.attempt.is_interactive);
  RunResult run = options.fuzz_time ? fuzz_plan(plan, workspace->world(), how,
                                                *parse_duration(*options.fuzz_time), observer)
                                    : run_plan(plan, workspace->world(), how, observer);
  observer.apply_updates(run);
  const bool are_written = reports.write(run, again);
  observer.run_finished(run);
  const int code = exit_code(run, options);
  return code == kAllWell && !are_written ? kBadInput : code;
}

}  // namespace tspec

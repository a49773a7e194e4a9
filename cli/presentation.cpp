#include "cli/presentation.hpp"

#include <utility>

#include "cli/subcommand.hpp"
#include "runtime/scheduling/interrupts.hpp"

namespace tspec {
namespace {

int exit_code(const RunResult& run, const PresentationOptions& options) {
  if (run.signal != 0) return kSignalled + run.signal;
  const Tally counts = tally(run);
  const std::size_t accepted =
      counts.passed + counts.suppressed + (options.no_skips ? 0 : counts.skipped);
  return accepted == run.tests.size() ? kAllWell : kTestFailed;
}

// So that no report of a run that --no-skips has failed is green.
}  // namespace

Presentation::Presentation(PresentationOptions options)
    : files(options.reports),
      screen(files.takes_stdout() ? standard_error() : standard_output()),
      console(
          [this](std::string_view text) {
            screen.write(with_wrapped_advice(text, screen.columns()));
          },
          {.palette = screen.palette(),
           .live = screen.is_terminal() && !options.asks_questions,
           .verbose = options.verbose,
           .announce_starts = options.announces_starts,
           .skips_fail = options.no_skips,
           .columns = [this] { return screen.columns(); }}),
      options_(std::move(options)) {}

bool Presentation::write(const RunResult& run) const {
  return files.write(run, {options_.reports_passing_output}, standard_output(), notices());
}

int Presentation::present(const std::function<RunResult()>& produce) {
  RunResult run;
  try {
    run = produce();
  } catch (const std::exception& error) {
    if (!dynamic_cast<const NothingSelected*>(&error)) files.keep_existing_files_only();
    write({});
    throw;
  }
  const bool are_written = options_.no_skips ? write(with_skips_as_errors(run)) : write(run);
  if (!options_.is_shadow) screen.write(ci_annotations(run));
  console.run_finished(run);
  int code = exit_code(run, options_);
  if (code == kTestFailed && options_.is_shadow) {
    notices().note("this is a shadow run, so its failures do not block");
    code = kAllWell;
  }
  // The signal came while a pipe held up a report.
  if (!are_written && interrupting_signal() != 0) return kSignalled + interrupting_signal();
  return code == kAllWell && !are_written ? kBadInput : code;
}

}  // namespace tspec

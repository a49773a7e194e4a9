#include "cli/reports/presentation.hpp"

#include <utility>

#include "cli/rerun_command.hpp"
#include "cli/word_wrap.hpp"
#include "runtime/scheduling/interrupts.hpp"

namespace tspec {
namespace {

int exit_code(const RunResult& run, const Options& options) {
  if (run.signal != 0) return kSignalled + run.signal;
  const Tally counts = tally(run);
  const std::size_t accepted =
      counts.passed + counts.suppressed + (options.no_skips ? 0 : counts.skipped);
  return accepted == run.tests.size() ? kAllWell : kTestFailed;
}

// So that no report of a run that --no-skips has failed is green.
RunResult with_skips_as_errors(RunResult run) {
  for (TestResult& result : run.tests) {
    if (result.status != Status::Skip) continue;
    AttemptResult& attempt =
        result.attempts.empty() ? result.attempts.emplace_back() : result.attempts.back();
    result.status = attempt.status = Status::Error;
    attempt.findings.push_back(
        {"skip", result.test->span,
         "skipped under --no-skips: " + std::exchange(attempt.skip_reason, {})});
  }
  return run;
}

}  // namespace

Presentation::Presentation(const Options& options)
    : files(options),
      screen(files.takes_stdout() ? standard_error() : standard_output()),
      reporting{[&options](const TestIdentity& test) { return rerun_command(options, test); },
                options.report_output},
      console(
          [this](std::string_view text) {
            screen.write(with_wrapped_advice(text, screen.columns()));
          },
          {.palette = screen.palette(),
           .live = screen.is_terminal(),
           .verbose = options.verbose,
           .announce_starts = options.no_capture,
           .skips_fail = options.no_skips,
           .columns = [this] { return screen.columns(); },
           .again = [this](const TestIdentity& test) { return reporting.again(test); }}),
      options_(options) {}

void Presentation::replace_stale_reports(const std::exception& error) {
  const auto* refusal = dynamic_cast<const Refusal*>(&error);
  if (!refusal || refusal->code != kNothingSelected) files.keep_existing_files_only();
  files.write({}, reporting);
}

int Presentation::finish(const RunResult& run, Observer& observer) {
  const bool are_written = options_.no_skips ? files.write(with_skips_as_errors(run), reporting)
                                             : files.write(run, reporting);
  if (!options_.shadow) screen.write(ci_annotations(run));
  observer.run_finished(run);
  int code = exit_code(run, options_);
  if (code == kTestFailed && options_.shadow) {
    complain("note", "this is a shadow run, so its failures do not block");
    code = kAllWell;
  }
  // The signal came while a pipe held up a report.
  if (!are_written && interrupting_signal() != 0) return kSignalled + interrupting_signal();
  return code == kAllWell && !are_written ? kBadInput : code;
}

}  // namespace tspec

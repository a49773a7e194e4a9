// tspec shell
#include "cli/commands/commands.hpp"
#include "cli/presentation.hpp"
#include "cli/shared_options.hpp"
#include "driver/project.hpp"
#include "driver/run/run.hpp"
#include "tools/reports/failure.hpp"

namespace tspec {
namespace {

struct ShellOptions {
  std::string test;
  RunRequest request;
};

int open_shell(ShellOptions& options) {
  RunRequest& request = options.request;
  request.opens_shell = request.no_capture = request.no_history = true;
  (names_suite_or_line(options.test) ? request.inputs.paths : request.selection.filter.ids)
      .push_back(options.test);
  Observer silent;
  const RunResult run = until_exit<Run>(request, notices(), standard_output().fd()).execute(silent);
  if (run.signal != 0) return kSignalled + run.signal;
  int code = kAllWell;
  for (const TestResult& result : run.tests) {
    if (result.status == Status::Skip && result.attempts.back().skip_reason == kShellWasOpened)
      continue;
    standard_error().write(reports::render_failure(result, {standard_error().palette()}));
    code = kTestFailed;
  }
  return code;
}

}  // namespace

void add_shell(Subcommand top) {
  Subcommand command = top.subcommand("shell", "Open a shell in a test's folder, after its set-up");
  auto& options = command.make<ShellOptions>();
  command.option("test", options.test, "ID", "The test: its id, or FILE:LINE").required();
  add_inputs(command, options.request.inputs);
  command.flag("--no-build", options.request.no_build, "Do not run BUILD commands");
  command.action([&] { return open_shell(options); });
}

}  // namespace tspec

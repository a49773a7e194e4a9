// The commands that run to their end around the one under test.
#include <fmt/core.h>

#include "base/visible.hpp"
#include "runtime/attempt/explanations.hpp"
#include "runtime/attempt/other_causes.hpp"
#include "runtime/attempt/steps.hpp"

namespace tspec::steps {
namespace {

bool must_succeed(Execution& execution, const Step& step, const char* kind) {
  const Command* command = run_to_end(execution, step, execution.invocation_for(*command_of(step)),
                                      execution.settings().helper_timeout());
  if (!command) return false;
  if (auto fault = find_refuted_fault(step, *command))
    return execution.fail(Status::Fail, std::move(*fault));
  return command->exit->code == 0 ||
         execution.fail(Status::Fail,
                        explain_helper(execution, *command, {kind, step.span}, "this command"));
}

}  // namespace

Command* run_to_end(Execution& execution, const Step& step, ShellInvocation invocation,
                    std::chrono::nanoseconds limit) {
  const bool yields = !is<CleanupStep>(&step);
  if (yields && execution.worker().signals.is_cancelled()) {
    execution.cancelled();
    return nullptr;
  }
  Supervisor& processes = execution.processes();
  Command& command = execution.start_helper(step, std::move(invocation));
  if (is<FingerprintStep>(&step)) command.streams[0].keep_all();
  const auto is_over = [&] {
    return command.exit || command.streams[0].text().size() > Settings::kOutputLimit;
  };
  const Waited waited =
      processes.wait_until(is_over, {.deadline = Clock::now() + limit, .yields_to_cancel = yields});
  if (waited == Waited::Done && command.exit) {
    processes.drain(command);
    // A probe may wait for the very file or port that it cannot open yet.
    if (!command.exit->is_shell_error() || is<AwaitProbeStep>(&step)) return &command;
    execution.fail(Status::Error,
                   explain_helper(execution, command, {"shell-error", step.span}, "this command"));
    return nullptr;
  }
  processes.stop({&command});
  if (waited == Waited::Cancelled) {
    execution.cancelled();
  } else if (waited == Waited::Done) {
    execution.fail(Status::Error, {"output-limit", step.span, "this command prints without end"});
  } else {
    execution.fail(Status::Timeout,
                   {"timeout", step.span, "still running after " + format_duration(limit)});
  }
  return nullptr;
}

bool refuse_crashed_probe(Execution& execution, const Step& step, const Command& probe) {
  if (probe.exit->fatal_signal() == 0) return false;
  execution.fail(Status::Error,
                 explain_helper(execution, probe, {"error", step.span}, "this probe"));
  return true;
}

bool require(Execution& execution, const RequireStep& step) {
  if (!execution.worker().options.checks_requirements) return true;
  ShellInvocation invocation = execution.invocation_for(step.command);
  constexpr std::string_view kRequires = "requires ";
  const std::string reason = std::string(kRequires) + clipped(invocation.script, 100);
  try {
    const Command* command =
        run_to_end(execution, step, std::move(invocation), execution.settings().helper_timeout());
    if (!command || command->exit->code == 0) return command != nullptr;
    if (refuse_crashed_probe(execution, step, *command)) return false;
    // `REQUIRES git` runs git, which fails for want of arguments.
    const bool is_bare_program = command->exit->is_orderly() &&
                                 reason.find_first_of(" /", kRequires.size()) == std::string::npos;
    const bool has_spoken = command->output_size() > 0;
    return execution.skip(
        is_bare_program && has_spoken
            ? reason + " to succeed; to ask whether it is installed, write `command -v`"
            : reason);
  } catch (const std::system_error& error) {
    // So that `REQUIRES command -v zsh` can guard `SHELL zsh`.
    if (error.code() != std::errc::no_such_file_or_directory) throw;
    return execution.skip(fmt::format("{} ({})", reason, error.what()));
  }
}

bool setup(Execution& execution, const SetupStep& step) {
  return must_succeed(execution, step, "setup");
}

bool cleanup(Execution& execution, const CleanupStep& step) {
  return must_succeed(execution, step, "cleanup");
}

}  // namespace tspec::steps

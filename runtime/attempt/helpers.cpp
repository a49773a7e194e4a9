// The commands that run to their end around the one under test.
#include <fmt/core.h>

#include "base/visible.hpp"
#include "runtime/attempt/explanations.hpp"
#include "runtime/attempt/steps.hpp"

namespace tspec::steps {
namespace {

bool must_succeed(Attempt& attempt, const Step& step, const char* kind) {
  const Command* command = run_to_end(attempt, step, attempt.invocation_for(step.arguments[0]),
                                      attempt.settings.helper_timeout());
  if (!command) return false;
  return command->exit->code == 0 ||
         attempt.fail(Status::Fail,
                      explain_helper(attempt, *command, {kind, step.span}, "this command"));
}

}  // namespace

Command* run_to_end(Attempt& attempt, const Step& step, ShellInvocation invocation,
                    std::chrono::nanoseconds limit) {
  const bool yields = step.op != Op::cleanup;
  if (yields && attempt.place.lifeline.is_cancelled()) {
    attempt.cancelled();
    return nullptr;
  }
  Supervisor& processes = *attempt.processes;
  Command& command = attempt.start_helper(step, std::move(invocation));
  if (step.op == Op::fingerprint) command.streams[0].keep_all();
  const auto is_over = [&] {
    return command.exit || command.streams[0].text().size() > Settings::kOutputLimit;
  };
  const Waited waited =
      processes.wait_until(is_over, {.deadline = Clock::now() + limit, .yields_to_cancel = yields});
  if (waited == Waited::Done && command.exit) {
    processes.drain(command);
    // A probe may wait for the very file or port that it cannot open yet.
    if (!command.exit->is_shell_error() || step.op == Op::await_probe) return &command;
    attempt.fail(Status::Error,
                 explain_helper(attempt, command, {"shell-error", step.span}, "this command"));
    return nullptr;
  }
  processes.stop({&command});
  if (waited == Waited::Cancelled) {
    attempt.cancelled();
  } else if (waited == Waited::Done) {
    attempt.fail(Status::Error, {"output-limit", step.span, "this command prints without end"});
  } else {
    attempt.fail(Status::Timeout,
                 {"timeout", step.span, "still running after " + format_duration(limit)});
  }
  return nullptr;
}

bool refuse_crashed_probe(Attempt& attempt, const Step& step, const Command& probe) {
  if (probe.exit->fatal_signal() == 0) return false;
  attempt.fail(Status::Error, explain_helper(attempt, probe, {"error", step.span}, "this probe"));
  return true;
}

bool require(Attempt& attempt, const Step& step) {
  ShellInvocation invocation = attempt.invocation_for(step.arguments[0]);
  constexpr std::string_view kRequires = "requires ";
  const std::string reason = std::string(kRequires) + clipped(invocation.script, 100);
  try {
    const Command* command =
        run_to_end(attempt, step, std::move(invocation), attempt.settings.helper_timeout());
    if (!command || command->exit->code == 0) return command != nullptr;
    if (refuse_crashed_probe(attempt, step, *command)) return false;
    // `REQUIRES git` runs git, which fails for want of arguments.
    const bool is_bare_program = command->exit->is_orderly() &&
                                 reason.find_first_of(" /", kRequires.size()) == std::string::npos;
    const bool has_spoken = command->output_size() > 0;
    return attempt.skip(is_bare_program && has_spoken
                            ? reason +
                                  " to succeed; to ask whether it is installed, write `command -v`"
                            : reason);
  } catch (const std::system_error& error) {
    // So that `REQUIRES command -v zsh` can guard `SHELL zsh`.
    if (error.code() != std::errc::no_such_file_or_directory) throw;
    return attempt.skip(fmt::format("{} ({})", reason, error.what()));
  }
}

bool setup(Attempt& attempt, const Step& step) { return must_succeed(attempt, step, "setup"); }

bool cleanup(Attempt& attempt, const Step& step) { return must_succeed(attempt, step, "cleanup"); }

}  // namespace tspec::steps

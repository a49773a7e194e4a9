// Commands that run beside the one under test: starting them, waiting for them, stopping them.
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "base/strings.hpp"
#include "runtime/attempt/explanations.hpp"
#include "runtime/attempt/other_causes.hpp"
#include "runtime/attempt/steps.hpp"
#include "runtime/process/ports.hpp"

namespace tspec::steps {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kLongestProcessName = 15;

// Where `word` names a program: as a path, on the PATH, or beside the wrapper that is given it.
std::optional<fs::path> find_program(const Background& background, const std::string& word,
                                     const std::string& wrapper) {
  std::vector<fs::path> folders = {""};
  if (!contains(word, "/")) {
    const auto listed = split(background.path, ":");
    folders.assign(listed.begin(), listed.end());
    if (contains(wrapper, "/")) folders.push_back(fs::path(wrapper).parent_path());
  }
  for (const fs::path& folder : folders) {
    fs::path candidate = background.command->folder / folder / word;
    std::error_code unreadable;
    if (fs::is_regular_file(candidate, unreadable) && access(candidate.c_str(), X_OK) == 0)
      return candidate;
  }
  return std::nullopt;
}

bool is_running(const ProcessInfo& process, const fs::path& program, const Command& command) {
  const std::string name = program.filename();
  const std::vector<std::string> arguments = process.arguments();
  // The shell that was asked to start it is not it, even if both are called sh.
  if (arguments.empty() || arguments == command.shell_arguments) return false;
  if (process.name == name.substr(0, kLongestProcessName)) return true;
  // A script runs under its interpreter's name.
  std::ifstream file(program);
  const bool is_script = file.get() == '#' && file.get() == '!';
  return is_script && std::ranges::any_of(arguments, [&](const std::string& argument) {
           return fs::path(argument).filename() == name;
         });
}

bool report_end(Execution& execution, Background& background, Span span, std::string_view when) {
  background.is_reported = true;
  Command& command = *background.command;
  execution.processes().drain(command);
  return execution.fail(
      command.exit->is_shell_error() ? Status::Error : Status::Fail,
      explain_helper(execution, command, {"background", span}, "the command", when));
}

bool await(Execution& execution, const auto& step, const std::function<bool()>& is_ready,
           std::string_view awaited, std::vector<Note> advice = {}) {
  Background& background = execution.commands.backgrounds.at(step.background);
  Command& command = *background.command;
  const auto limit = execution.settings().readiness_timeout();
  const auto has_ended = [&] {
    return !command.child || (command.exit && command.exit->code != 0);
  };
  bool was_ready = false;
  const auto is_decided = [&] {
    // Looked at first, so that whatever it did before it ended is seen.
    const bool is_over = has_ended();
    if (is_over) execution.processes().drain(command);
    was_ready = is_ready();
    return was_ready || is_over || !execution.is_passing();
  };
  const Waited waited = execution.processes().wait_until(
      is_decided, {.deadline = command.started + limit, .polls = !is<AwaitLineStep>(&step)});
  if (was_ready || !execution.is_passing()) return was_ready;
  if (waited == Waited::Cancelled) return execution.cancelled();
  if (waited == Waited::Done)
    return report_end(execution, background, step.span, " before it was ready");
  return execution.fail(
      Status::Timeout,
      {"timeout", step.span, fmt::format("not ready after {}: {}", format_duration(limit), awaited),
       std::move(advice)});
}

}  // namespace

pid_t main_process(Execution& execution, Background& background) {
  if (background.process != 0) return background.process;
  execution.processes().settle(*background.command);
  // The first that is not the shell, or else the shell.
  background.process = background.command->pid;
  for (const ProcessInfo& process : execution.processes().processes_of(*background.command)) {
    if (process.state != 'Z' && process.arguments() != background.command->shell_arguments) {
      return background.process = process.pid;
    }
  }
  return background.process;
}

void start_background(Execution& execution, const Step& step, const Template& command) {
  ShellInvocation invocation = execution.invocation_for(command);
  std::string path = find_variable(invocation.launch.environment, "PATH").value_or("/usr/bin:/bin");
  execution.commands.backgrounds.push_back(
      {&execution.start_helper(step, std::move(invocation), true), &step, std::move(path)});
}

// A program that hangs at a request may print nothing that a check forbids.
void report_unfinished_after(Execution& execution) {
  for (const Background& background : execution.commands.backgrounds) {
    if (background.step != execution.settings().after || background.command->exit) continue;
    record_lifecycle(execution,
                     {std::string(kBackgroundCrash),
                      background.step->span,
                      "background-crash: this was still running at the deadline, so it may hang",
                      {{"fix", "if it is meant to go on, end it with `&`"}}});
  }
}

bool before(Execution& execution, const BeforeStep& step) {
  start_background(execution, step, step.command);
  return true;
}

bool watch_line(Execution& execution, const WatchLineStep& step) {
  Command& command = *execution.commands.backgrounds.at(step.background).command;
  command.streams[0].watch(line_test(execution.regex(step.regex),
                                     command.started + execution.settings().readiness_timeout()));
  return true;
}

bool await_line(Execution& execution, const AwaitLineStep& step) {
  const Command& command = *execution.commands.backgrounds.at(step.background).command;
  return await(execution, step, [&] { return command.is_ready(); }, "no line matches this");
}

bool await_port(Execution& execution, const AwaitPortStep& step) {
  const auto port = static_cast<int>(*parse_int(execution.text(step.port)));
  return await(
      execution, step, [&] { return port_answers(port); },
      fmt::format("nothing answers on port {}", port));
}

bool await_probe(Execution& execution, const AwaitProbeStep& step) {
  const auto succeeds = [&] {
    const Command* probe = run_to_end(execution, step, execution.invocation_for(step.command),
                                      execution.settings().readiness_timeout());
    return probe && probe->exit->code == 0;
  };
  return await(execution, step, succeeds, "this probe still fails");
}

bool await_program(Execution& execution, const AwaitProgramStep& step) {
  Background& background = execution.commands.backgrounds.at(step.background);
  const Command& command = *background.command;
  const auto program = step.last_word ? find_program(background, execution.text(*step.last_word),
                                                     execution.text(*step.first_word))
                                      : std::nullopt;
  if (!program) {
    main_process(execution, background);
    if (!command.exit || command.exit->code == 0) return true;
    return report_end(execution, background, step.span, "");
  }
  const auto has_started = [&] {
    for (const ProcessInfo& process : execution.processes().processes_of(command)) {
      if (!is_running(process, *program, command)) continue;
      background.process = process.pid;
      return true;
    }
    // It may have done its work faster than it could be seen.
    return !command.child && command.exit->code == 0;
  };
  return await(execution, step, has_started,
               fmt::format("it started no process named {}", program->filename().native()),
               {{"fix", "say when it is ready with BEFORE_READY, BEFORE_PORT or BEFORE_PROBE"}});
}

bool stop_background(Execution& execution, const StopBackgroundStep& /*step*/) {
  // A step of its dialogue has met an error.
  if (const auto& command = execution.commands.running; command && !command->is_finished())
    command->finish(false);
  std::vector<const Command*> running;
  for (Background& background : execution.commands.backgrounds) {
    const Command& command = *background.command;
    execution.processes().settle(command);
    // A check that something does not happen would pass, if what provokes it never ran.
    if (command.exit && !command.exit->is_orderly() && command.exit->fatal_signal() == 0 &&
        execution.is_passing()) {
      report_end(execution, background, background.step->span, "");
    } else if (!background.is_reported && background.step->keyword() != "RUN") {
      report_if_crashed(execution, background);
    }
    if (auto fault = find_refuted_fault(*background.step, command))
      execution.fail(Status::Fail, std::move(*fault));
    running.push_back(&command);
  }
  // After an error even the command under test may still be running.
  for (const Command& command : execution.processes().commands()) {
    if (!command.is_kept && !command.exit) running.push_back(&command);
  }
  if (!running.empty()) execution.processes().stop(running);
  for (const Background& background : execution.commands.backgrounds) {
    const int fault = background.command->kept_fault;
    if (fault == 0 || background.is_reported || !execution.is_passing()) continue;
    record_lifecycle(
        execution,
        {std::string(kBackgroundCrash), background.step->span,
         fmt::format("background-crash: this, or a process that it started, was killed by {}",
                     signal_name(fault))});
  }
  return true;
}

}  // namespace tspec::steps

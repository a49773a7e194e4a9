#include "runtime/process/command.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>

#include "base/linux/processes.hpp"
#include "base/linux/system.hpp"
#include "base/log.hpp"
#include "runtime/process/child.hpp"
#include "runtime/shell/plain_command.hpp"

namespace tspec {
namespace {

const Logger logger("runtime.process");

}  // namespace

Command::Command(ShellInvocation invocation, const IoOptions& io, bash::ShellFolder& shells)
    : script(std::move(invocation.script)),
      folder(invocation.launch.folder),
      is_kept(io.in_background),
      records_arrivals_(io.output == IoOptions::Output::Split && io.keeps_all),
      runs_transcript_(invocation.transcript.has_value()) {
  Launch& launch = invocation.launch;
  const std::vector<Descriptor> lent = connect(launch, io);
  if (!launch.arguments.empty()) {
    shell_arguments = launch.arguments;
    start(launch);
  } else if (invocation.transcript || !invocation.sourced.empty() || !start_plain(launch)) {
    strict = std::make_unique<bash::StrictShell>(
        shells, script, invocation.sourced,
        bash::Expectation{io.in_background || io.may_time_out, io.may_fail}, invocation.transcript);
    launch.program = bash::kProgram;
    launch.arguments = shell_arguments = strict->arguments();
    start(launch);
  }
  if (report) set_nonblocking(report.get());
}

// Gives the child's ends, which must be closed here for the output to end.
std::vector<Descriptor> Command::connect(Launch& launch, const IoOptions& io) {
  std::vector<Descriptor> lent;
  const auto lend = [&](Descriptor end) { return lent.emplace_back(std::move(end)).get(); };
  const bool is_on_terminal = io.output == IoOptions::Output::Terminal;
  const bool is_shown = io.echo >= 0;

  if (io.output == IoOptions::Output::Inherited) {
    launch.input = STDIN_FILENO;
    launch.output = STDOUT_FILENO;
    launch.error = STDERR_FILENO;
    launch.shares_session = true;
    return lent;
  }
  if (io.prepared_output || is_on_terminal ||
      (io.output == IoOptions::Output::Merged && is_shown && isatty(io.echo))) {
    OutputEnds ends =
        io.prepared_output ? std::move(*io.prepared_output) : open_terminal(size_of(io.echo));
    streams[0] = Capture(std::move(ends.reading), io.keeps_all, io.echo);
    launch.output = lend(std::move(ends.writing));
    if (is_on_terminal) launch.terminal = terminal_path = ends.path;
  } else {
    Pipe pipe = make_pipe();
    streams[0] = Capture(std::move(pipe.read), io.keeps_all, io.echo);
    launch.output = lend(std::move(pipe.write));
  }
  launch.error = launch.output;
  if (io.output == IoOptions::Output::Split) {
    Pipe pipe = make_pipe();
    streams[1] = Capture(std::move(pipe.read), io.keeps_all, is_shown ? STDERR_FILENO : -1);
    launch.error = lend(std::move(pipe.write));
  }
  if (io.keeps_stdin_open) {
    Pipe pipe = make_pipe();
    input_pipe = std::move(pipe.write);
    set_nonblocking(input_pipe.get());
    launch.input = lend(std::move(pipe.read));
  } else if (io.input && !is_on_terminal) {
    launch.input = lend(memory_file(*io.input));
  } else if (is_shown) {
    launch.input = STDIN_FILENO;
  }
  launch.shares_session = is_shown && !is_on_terminal;
  if (io.is_metered) {
    Pipe pipe = make_pipe();
    report = std::move(pipe.read);
    launch.meter_report = lend(std::move(pipe.write));
  }
  return lent;
}

void Command::start(const Launch& launch) {
  started = Clock::now();
  if (!is_kept) {
    child = Child::start(launch);
    pid = child->id();
    return;
  }
  Kept kept = start_kept(launch);
  child = std::move(kept.keeper);
  pid = kept.command;
  report = std::move(kept.report);
}

bool Command::start_plain(const Launch& launch) {
  auto plain = bash::as_plain_command(script, launch.environment, launch.folder);
  if (!plain) return false;
  Launch direct = launch;
  direct.program = std::move(plain->program);
  direct.arguments = std::move(plain->arguments);
  direct.environment = std::move(plain->environment);
  try {
    start(direct);
  } catch (const std::runtime_error&) {
    return false;  // bash runs a script that has no #! line, and explains the other cases
  }
  logger.debug("{} runs without a shell", pid);
  return true;
}

void Command::read_stream(std::size_t stream) {
  const std::size_t size = streams[stream].read_some();
  if (size == 0 || !records_arrivals_) return;
  if (arrivals.empty() || arrivals.back().stream != stream) arrivals.push_back({stream, 0});
  arrivals.back().size += size;
}

void Command::write(std::string_view text) {
  pending_input += text;
  type_input();
}

void Command::write_and_close(std::string_view text) {
  closes_input_ = true;
  write(text);
}

void Command::signal(int number) const {
  if (!exit) kill(pid, number);
}

void Command::type_input() {
  constexpr std::size_t kAtOnce = 1024;
  const ssize_t count =
      ::write(typing_fd(), pending_input.data(),
              input_pipe ? pending_input.size() : std::min(pending_input.size(), kAtOnce));
  if (count >= 0) pending_input.erase(0, count);
  if (count < 0 && errno != EAGAIN) pending_input.clear();
  if (closes_input_ && pending_input.empty()) input_pipe.close();
}

std::string Command::interleave(std::string_view out, std::string_view err) const {
  std::string both;
  std::array rest = {out, err};
  for (const auto [stream, size] : arrivals) {
    both += rest[stream].substr(0, size);
    rest[stream].remove_prefix(size);
  }
  return both;
}

void Command::read_report() {
  ExitReport end;
  const ssize_t count = report ? read(report.get(), &end, sizeof end) : 0;
  if (count < 0) return;
  report.close();
  if (count != sizeof end) return;
  ended(end.status, is_kept ? Clock::now() - started : std::chrono::nanoseconds(end.nanoseconds),
        end.max_rss);
}

void Command::ended(int status, std::chrono::nanoseconds elapsed, std::int64_t max_rss) {
  exit = Exit::from_wait_status(status);
  exit->elapsed = elapsed;
  exit->max_rss = max_rss;
  // A transcript's shell may have ended before its earlier commands were judged.
  if (strict && !strict->is_stopping() && !runs_transcript_) apply_strict_rule();
}

void Command::apply_strict_rule() {
  if (!strict || !exit) return;
  // The shell's own death is a crash, which no earlier failure may hide.
  if (exit->signal != 0 && !strict->is_stopping()) return;
  auto failure = strict->judge(strict->is_stopping() ? std::nullopt : std::optional(exit->code));
  exit->has_refuted = strict->log().has_refuted();
  if (!failure) return;
  exit->code = failure->status;
  exit->signal = 0;
  exit->failure = std::move(failure);
}

void Command::reaped(int status) {
  read_report();
  if (is_kept && WIFEXITED(status)) kept_fault = WEXITSTATUS(status);
  if (!exit) ended(status, Clock::now() - started);
  logger.debug("{} {}", pid, exit->describe());
  child.reset();
}

}  // namespace tspec

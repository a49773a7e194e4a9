#include "runtime/attempt/live_command.hpp"

#include <fmt/core.h>

#include "base/strings.hpp"
#include "runtime/attempt/explanations.hpp"
#include "runtime/attempt/steps.hpp"

namespace tspec {

namespace {

bool may_fail(const Procedure& procedure, const RunStep& run) {
  const std::vector<const Step*> steps = all_steps(procedure);
  const auto check =
      std::find_if(std::ranges::find(steps, &run), steps.end(), [](const Step* step) {
        return is<ExpectExitStep, ExpectFailureStep, ExpectNoCrashStep>(step);
      });
  const auto* exit = check == steps.end() ? nullptr : as<ExpectExitStep>(**check);
  return check != steps.end() && (!exit || (exit->code && exit->code->outline() != "0"));
}

// Null if TIMEOUT_OK excuses a command that is still running.
const char* objection_to_timeout(const op::TimeoutOk& allowance, bool may_fail,
                                 std::size_t printed) {
  using enum op::AtDeadline;
  if (may_fail || allowance.output == MustHaveEnded)
    return "TIMEOUT_OK does not excuse a command whose exit code the test checks";
  if (allowance.output == Unchecked)
    return "TIMEOUT_OK judges the output alone, and nothing here checks it";
  if (allowance.output == JudgedUnlessSilent && printed == 0)
    return "there is no output for TIMEOUT_OK to judge; the program may buffer it, which TTY "
           "prevents, or else expect silence with a bare EXPECT_OUTPUT";
  return nullptr;
}

}  // namespace

LiveCommand::LiveCommand(Execution& execution, const RunStep& step)
    : execution_(execution),
      settings_(execution.settings()),
      processes_(execution.processes()),
      is_first_(!execution.commands.finished),
      span_(is_first_ && settings_.program ? settings_.program->span : step.span) {
  ShellInvocation invocation = execution_.invocation_for(step.command);
  if (is_first_ && execution_.worker().options.shows_environment)
    execution_.commands.environment_log =
        std::make_unique<Log>(describe_environment(execution_, invocation.launch));
  is_failure_expected_ = may_fail(*execution.test().procedure, step);
  start(std::move(invocation));
  if (!is_first_ || !settings_.ready) return;
  const Capture::LineTest is_ready =
      steps::line_test(execution_.regex(settings_.ready->regex),
                       execution_.worker().options.is_interactive ? Clock::time_point::max()
                                                                  : Clock::now() + ready_limit());
  for (Capture& stream : command_->streams) stream.watch(is_ready);
}

void LiveCommand::start(ShellInvocation invocation) {
  Commands& commands = execution_.commands;
  const bool splits = std::exchange(commands.splits_next, false) || settings_.keeps_streams;
  const bool converses = std::exchange(commands.converses_next, false);
  const bool is_exact = std::exchange(commands.is_next_input_exact, false);
  const std::optional<ScreenSize> size =
      settings_.on_terminal ? std::optional(execution_.screen_size()) : std::nullopt;
  OutputEnds terminal = size ? open_terminal(*size, converses) : OutputEnds();
  const IoOptions io{.output = size     ? IoOptions::Output::Terminal
                               : splits ? IoOptions::Output::Split
                                        : IoOptions::Output::Merged,
                     .input = std::exchange(commands.next_input, std::nullopt),
                     .keeps_all = true,
                     .may_time_out = is_first_ && settings_.timeout_ok,
                     .may_fail = is_failure_expected_,
                     .is_metered = settings_.measures_memory,
                     .keeps_stdin_open = converses && !size,
                     .echo = execution_.worker().options.echo,
                     .prepared_output = size ? &terminal : nullptr};
  if (is_first_) processes_.take_orphans_max_rss();
  execution_.result.command = invocation.script;
  finished_ = {.span = span_, .folder = invocation.launch.folder, .is_split = splits};
  if (execution_.example && !execution_.example->actions.empty()) finished_.input = io.input;
  finished_.command = command_ = &processes_.start(std::move(invocation), io);
  commands.recording =
      converses ? std::make_shared<DialogueRecording>(DialogueRecording{size}) : nullptr;
  if (!size && !converses) return;
  interaction_ = std::make_shared<Interaction>(processes_, *command_, size, settings_.timeout);
  if (!converses) return interaction_->type_as_stdin(io.input.value_or(""), is_exact);
  finished_.interaction = interaction_;
  finished_.recording = commands.recording;
}

void LiveCommand::record(const Step& step, std::optional<ScreenSize> new_size) {
  auto& moments = finished_.recording->moments;
  if (!moments.empty()) moments.back().output_bytes = interaction_->shown_bytes_with_echo();
  moments.push_back({&step, SIZE_MAX, new_size});
}

// What it left in the background may hold the pipe for ever, so its end is awaited only briefly.
void LiveCommand::read_to_end(bool for_screen) {
  if (interaction_) interaction_->close();
  processes_.wait_until(
      [&] { return !command_->is_output_open() || is_over_limit(); },
      {.deadline = Clock::now() + Supervisor::kLinger, .yields_to_cancel = false});
  processes_.drain(*command_);
  if (!for_screen) return;
  const auto has_caught_up = [&] {
    interaction_->update();
    if (interaction_->emulator()) interaction_->screen();
    return !interaction_->has_work();
  };
  processes_.wait_until(has_caught_up,
                        {.deadline = Clock::now() + settings_.timeout, .polls = true});
}

bool LiveCommand::finish(bool has_ended) {
  is_finished_ = true;
  // The last screen of a failure is the one from before the command is stopped.
  if (finished_.recording && !finished_.recording->moments.empty() && !has_ended)
    finished_.recording->moments.back().output_bytes = command_->output_size();
  if (!has_ended) processes_.stop({command_});
  collect();
  if (is_over_limit()) return steps::report_output_limit(execution_, span_);
  execution_.commands.output_bytes += output_size_;
  if (!execution_.is_passing() || !has_really_run()) return false;
  if (is_first_ && settings_.ready && !was_ready_ && !settings_.is_ready_optional)
    return report_unready();
  steps::watch_for_late_output(execution_, *command_);
  execution_.result.has_run = true;
  return true;
}

std::chrono::nanoseconds LiveCommand::ready_limit() const {
  return settings_.ready_timeout.value_or(settings_.timeout);
}

// Otherwise a test that expects a failure would pass on the wrong one.
bool LiveCommand::has_really_run() {
  const std::string& output = execution_.commands.finished->outcome.output;
  const Exit& exit = execution_.commands.finished->exit;
  const bool failed_to_prepare = exit.failure && exit.failure->is_of_preparation(output) &&
                                 exit.failure->command != trim(command_->script);
  if (exit.is_shell_error() || failed_to_prepare) {
    return execution_.fail(Status::Error, explain_exit(execution_, *command_, output,
                                                       {"shell-error", span_}, "the command"));
  }
  auto finding = find_missing_input(execution_, *command_, output, span_);
  return !finding || execution_.fail(Status::Error, std::move(*finding));
}

bool LiveCommand::is_over_limit() const {
  return execution_.commands.output_bytes + std::max(output_size_, command_->output_size()) >
         settings_.output_limit;
}

Waited LiveCommand::wait(const std::function<bool()>& is_done,
                         std::optional<std::chrono::nanoseconds> limit, bool polls) {
  const auto is_over = [&] {
    if (interaction_) interaction_->update();
    return is_done() || command_->exit || is_over_limit();
  };
  const Waited waited = processes_.wait_until(
      is_over, {.deadline = limit ? Clock::now() + *limit : Clock::time_point::max(),
                .polls = polls || interaction_});
  if (waited == Waited::Cancelled) execution_.cancelled();
  return waited;
}

bool LiveCommand::await_readiness() {
  if (!is_first_) return true;
  if (settings_.ready) {
    const auto limit = ready_limit();
    const Waited waited =
        wait([&] { return command_->is_ready(); },
             execution_.worker().options.is_interactive ? std::nullopt : std::optional(limit));
    if (waited == Waited::TimedOut) {
      execution_.fail(Status::Timeout, {"timeout", settings_.ready->span,
                                        "no line matched this within " + format_duration(limit)});
    }
    if (waited != Waited::Done) return false;
    if (!command_->is_ready()) return true;
  }
  if (settings_.after)
    steps::start_background(execution_, *settings_.after, settings_.after->command);
  return true;
}

bool LiveCommand::await_exit() {
  if (command_->input_pipe) command_->write_and_close("");
  const TimeoutOkStep* allowance = is_first_ ? settings_.timeout_ok : nullptr;
  const bool has_deadline = allowance || !execution_.worker().options.is_interactive;
  const Waited waited =
      wait([] { return false; }, has_deadline ? std::optional(settings_.timeout) : std::nullopt);
  if (waited != Waited::TimedOut) return command_->exit && !is_over_limit();
  const char* objection =
      allowance ? objection_to_timeout(*allowance, is_failure_expected_, command_->output_size())
                : nullptr;
  finished_.was_stopped = allowance && !objection;
  if (finished_.was_stopped) {
    steps::report_unfinished_after(execution_);
    return false;
  }
  Finding finding{"timeout", span_, "still running after " + format_duration(settings_.timeout)};
  if (objection) {
    finding.notes.push_back({"note", objection});
  } else if (finished_.recording) {
    finding.notes.push_back(
        {"note",
         "the dialogue is over, but has not ended the program; quit it, or add TIMEOUT_OK"});
  } else if (!find_step<TimeoutStep>(settings_.steps)) {
    finding.notes.push_back({"note", "that is the default; TIMEOUT sets another limit"});
  }
  return execution_.fail(Status::Timeout, std::move(finding));
}

void LiveCommand::collect() {
  read_to_end(finished_.interaction && execution_.is_passing() &&
              (needs_of_steps(all_steps(*execution_.test().procedure)) & kNeedsScreen));
  if (is_over_limit()) processes_.stop({command_});
  output_size_ = command_->output_size();
  was_ready_ = command_->is_ready();
  take_output();
  if (finished_.recording && finished_.recording->first_size) take_dialogue_output();
  if (command_->strict) command_->strict->look_for_crashed_pipeline(finished_.outcome.output);
  command_->apply_strict_rule();
  if (command_->strict) finished_.hidden_errors = command_->strict->take_hidden_errors();
  finished_.exit = command_->exit.value_or(Exit{});
  if (command_->strict && command_->strict->log().has_said_terminated) drop_shells_notice();
  // TIMEOUT_OK excuses only the end that tspec has made.
  finished_.was_stopped &= !finished_.exit.failure && !finished_.exit.has_faulted();
  execution_.attempt.has_stopped_command |= finished_.was_stopped;
  CommandResult& outcome = finished_.outcome;
  outcome.exit_code = finished_.exit.code;
  outcome.elapsed = finished_.exit.elapsed;
  // No wait() of the command has counted a child that it left behind.
  if (settings_.measures_memory)
    outcome.max_rss = std::max(finished_.exit.max_rss, processes_.take_orphans_max_rss());
  keep_logs();
  steps::conclude_command(execution_, std::move(finished_));
}

void LiveCommand::take_output() {
  auto& streams = command_->streams;
  CommandResult& outcome = finished_.outcome;
  auto& cuts = finished_.after_ready;
  if (!finished_.is_split) {
    cuts[0] = streams[0].ready_end().value_or(0);
    outcome.output = streams[0].take_all();
    return;
  }
  for (std::size_t i = 0; i < 2; ++i) cuts[i + 1] = streams[i].ready_end().value_or(0);
  outcome.out = streams[0].take_all();
  outcome.err = streams[1].take_all();
  outcome.output = command_->interleave(outcome.out, outcome.err);
  std::array<std::size_t, 2> taken{};
  for (const auto [stream, size] : command_->arrivals) {
    const std::size_t cut = cuts[stream + 1];
    if (cuts[0] == 0 && cut > taken[stream] && cut <= taken[stream] + size) {
      cuts[0] = taken[1 - stream] + cut;
    }

    taken[stream] += size;
  }
}

// On a terminal, checks see the text and not the escape sequences that draw it.
void LiveCommand::take_dialogue_output() {
  const std::string_view raw = finished_.recording->output = std::move(finished_.outcome.output);
  std::size_t& cut = finished_.after_ready[0];
  terminal::PlainText plain;
  std::size_t used = plain.add(raw.substr(0, cut));
  cut = plain.text.size();
  used += plain.add(raw.substr(used));
  finished_.outcome.output = std::move(plain.text.append(raw.substr(used)));
}

void LiveCommand::drop_shells_notice() {
  constexpr std::string_view kNotice = "Terminated\n";
  for (std::string* text : {&finished_.outcome.output, &finished_.outcome.err}) {
    const std::size_t at = text->rfind(kNotice);
    if (at != std::string::npos) text->erase(at, kNotice.size());
  }
}

void LiveCommand::keep_logs() {
  std::vector<Log>& logs = execution_.result.logs;
  const int step = execution_.stage - kBackgroundsUp;
  if (step == 1) {
    for (Log& first : logs) first.label += " of step 1";
  }
  const std::string suffix = step == 0 ? "" : fmt::format(" of step {}", step + 1);
  const CommandResult& outcome = finished_.outcome;
  const auto keep = [&](const char* label, const std::string& text) {
    if (!text.empty()) logs.push_back(make_log(label + suffix, text));
  };
  const bool has_screen =
      finished_.recording && finished_.recording->first_size && interaction_->is_full_screen();
  if (!finished_.is_split && !has_screen) keep("output", outcome.output);
  keep("stdout", outcome.out);
  keep("stderr", outcome.err);
}

bool LiveCommand::report_unready() {
  const FinishedCommand& ended = *execution_.commands.finished;
  return execution_.fail(Status::Fail, explain_exit(execution_, *command_, ended.outcome.output,
                                                    {"ready", settings_.ready->span}, "the command",
                                                    " without printing this line"));
}

namespace steps {

Capture::LineTest line_test(Regex regex, Clock::time_point deadline) {
  using std::chrono::milliseconds;
  // Lines that came in time are still looked at if tspec itself is late, as after Ctrl-Z.
  constexpr milliseconds kGrace{100};
  return [shared = std::make_shared<Regex>(std::move(regex)), deadline,
          spent_late = Clock::duration(), kGrace](std::string_view line) mutable {
    const auto start = Clock::now();
    const auto left = std::chrono::ceil<milliseconds>(deadline - start);
    if (spent_late > kGrace) return false;
    bool matches = false;
    try {
      matches = shared->search(line, std::clamp(left, kGrace, Regex::kTimeLimit)).has_value();
    } catch (const RegexGaveUp&) {
      if (Clock::now() < deadline) throw;
    }
    if (start > deadline) spent_late += Clock::now() - start;
    return matches;
  };
}

bool report_output_limit(Execution& execution, Span span) {
  const auto limit = static_cast<std::int64_t>(execution.settings().output_limit);
  return execution.fail(
      Status::Error,
      {"output-limit",
       span,
       fmt::format("the output passed the limit of {}, so it was not judged", format_size(limit)),
       {{"fix", "print less, or raise it, as in OUTPUT_LIMIT 256MB"}}});
}

void conclude_command(Execution& execution, FinishedCommand finished) {
  Measurement& measured = execution.result.measured;
  measured.elapsed += finished.outcome.elapsed;
  measured.max_rss = std::max(measured.max_rss, finished.outcome.max_rss);
  execution.evaluator().forget();
  execution.commands.finished = std::make_shared<FinishedCommand>(std::move(finished));
  if (execution.example && !execution.example->actions.empty())
    execution.example->actions.back().commands.push_back(execution.commands.finished);
  if (execution.stage != kEnding) ++execution.stage;
}

bool input(Execution& execution, const InputStep& step) {
  execution.commands.next_input = execution.text(step.text);
  execution.commands.is_next_input_exact = step.is_exact;
  return true;
}

bool split_streams(Execution& execution, const SplitStreamsStep& /*step*/) {
  execution.commands.splits_next = true;
  return true;
}

bool run(Execution& execution, const RunStep& step) {
  if (execution.worker().signals.is_cancelled()) return execution.cancelled();
  if (execution.worker().options.opens_shell)
    return open_shell(execution, execution.invocation_for(step.command));
  LiveCommand& command =
      *(execution.commands.running = std::make_unique<LiveCommand>(execution, step));
  return command.await_readiness() || command.finish(false);
}

bool await_exit(Execution& execution, const AwaitExitStep& /*step*/) {
  const std::unique_ptr<LiveCommand> command = std::move(execution.commands.running);
  return command->finish(command->await_exit());
}

}  // namespace steps
}  // namespace tspec

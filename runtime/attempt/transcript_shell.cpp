#include "runtime/attempt/transcript_shell.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <random>
#include <thread>

#include "base/files.hpp"
#include "base/strings.hpp"
#include "runtime/attempt/explanations.hpp"
#include "runtime/matching/text.hpp"
#include "runtime/shell/quoting.hpp"

namespace tspec {
namespace {

using bash::shell_quoted;
using End = TranscriptShell::Result::End;

constexpr char kMarkerEdge = '\036';
constexpr std::ptrdiff_t kManyCommands = 20;
constexpr std::chrono::microseconds kNap{300};

std::string commands_of(const TranscriptStep& step) {
  return join(step.exchanges, "\n",
              [](const op::Exchange& each) { return each.command.outline(); });
}

bool reads_status(std::string_view command) {
  return contains(command, "$?") || contains(command, "${?");
}

bool can_follow_at_once(const op::Exchange& next, const op::Exchange& previous) {
  const auto has_value = [](const op::ExpectedLine& line) { return line.text.pieces.size() > 1; };
  return !next.file && previous.exit_code == 0 && next.command.pieces.size() == 1 &&
         !reads_status(next.command.pieces[0].text) &&
         std::ranges::none_of(previous.lines, has_value);
}

}  // namespace

TranscriptShell::TranscriptShell(Execution& execution, const TranscriptStep& step)
    : execution_(execution),
      step_(step),
      is_cram_(execution.settings().commands.is_cram()),
      first_unsent_(step.exchanges.data()) {
  static std::mt19937 random{std::random_device()()};
  const std::string salt = fmt::format("{:08x}{:08x} ", random(), random());
  marker_start_ = kMarkerEdge + salt;
  marker_format_ = shell_quoted("\\036" + salt + "%d %d\\036");

  const Settings& settings = execution.settings();
  bash::ShellFolder& folder = execution.processes().shell_folder();
  bash::Fifo commands = is_cram_ ? bash::Fifo() : folder.make_fifo("commands");
  commands_path_ = shell_quoted(commands.path);
  IoOptions io{.output = settings.on_terminal && !is_cram_ ? IoOptions::Output::Terminal
                                                           : IoOptions::Output::Merged,
               .keeps_all = true,
               .is_metered = settings.measures_memory,
               .keeps_stdin_open = is_cram_};
  OutputEnds output;
  if (io.output == IoOptions::Output::Terminal) {
    output = open_terminal(execution.screen_size());
  } else {
    output.path = folder.make_fifo("output").path;
    output.reading = open_descriptor(output.path, O_RDONLY | O_NONBLOCK);
    output.writing = open_descriptor(output.path, O_WRONLY);
  }
  output_path_ = shell_quoted(output.path);
  output_keeper_ = open_descriptor(output.path, O_WRONLY | O_NOCTTY);
  io.prepared_output = &output;
  const auto splits = [](const op::Exchange& each) { return each.stream != Stream::Both; };
  bash::Fifo unchecked;
  if (std::ranges::any_of(step.exchanges, splits)) unchecked = folder.make_fifo("unchecked");
  unchecked_path_ = shell_quoted(unchecked.path);

  const bool is_strict = !is_cram_ && !settings.commands.shell;
  ShellInvocation invocation = execution.invocation_for(
      {{{is_strict || is_cram_ ? commands_of(step) : loop_for_any_shell()}}});
  if (is_strict) invocation.transcript = join({commands_path_, output_path_, marker_format_}, " ");
  std::string script;
  if (is_cram_) {
    std::vector<std::string>& words = invocation.launch.arguments;
    words = settings.commands.shell ? execution.texts(settings.commands.shell->words)
                                    : std::vector<std::string>{"/bin/sh"};
    set_variable(invocation.launch.environment, "TESTSHELL", words[0]);
    words.emplace_back("-");
    script = cram_script(invocation);
  }
  if (execution.worker().options.shows_environment) {
    execution.commands.environment_log =
        std::make_unique<Log>(describe_environment(execution, invocation.launch));
  }
  execution.processes().take_orphans_max_rss();
  process_ = &execution.processes().start(std::move(invocation), io);
  // It is only read for reports of faults.
  if (unchecked.both_ends) process_->streams[1] = Capture(std::move(unchecked.both_ends), false);
  if (is_cram_) {
    process_->write_and_close(script);
  } else {
    process_->input_pipe = std::move(commands.both_ends);
  }
}

TranscriptShell::~TranscriptShell() {
  process_->input_pipe.close();
  process_->pending_input.clear();
}

// As in cram, it is the shell's stdin and has one line before each command, so that the shell's
// messages have the same line numbers.
std::string TranscriptShell::cram_script(const ShellInvocation& invocation) const {
  std::string script;
  for (const bash::SourcedFile& file : invocation.sourced)
    script += ". " + shell_quoted(file.path) + "; ";
  for (std::size_t i = 0; i <= step_.exchanges.size(); ++i) {
    script += fmt::format("{{ \\command printf {} $? {}; }} 2>/dev/null >>{}\n", marker_format_, i,
                          output_path_);
    if (i < step_.exchanges.size()) script += step_.exchanges[i].command.outline() + "\n";
  }
  return script;
}

// A `break` or `continue` that reaches this loop gives the status 2.
std::string TranscriptShell::loop_for_any_shell() const {
  return fmt::format(
      R"(__tspec_status=0; while {{ printf {} "$__tspec_status" 0 >>{}; IFS= read -r __tspec_text <{} && [ -n "$__tspec_text" ]; }} )"
      R"(2>/dev/null; do __tspec_status=2; eval "$__tspec_text"; __tspec_status=$?; done; )"
      R"([ -z "$__tspec_text" ] || exit 2)",
      marker_format_, output_path_, commands_path_);
}

std::string TranscriptShell::text_for(const op::Exchange& exchange, const std::string& command) {
  std::string before;
  std::string after;
  // Nobody types there, so a command that read the terminal would wait for ever.
  if (markers_ == 1 && execution_.settings().on_terminal) before = "exec </dev/null; ";
  if (exchange.stream != Stream::Both) {
    before += "{ :; ";
    after = fmt::format("}} {}>>{}", exchange.stream == Stream::Out ? 2 : 1, unchecked_path_);
  }
  // The loop has run commands of its own since then.
  if (process_->strict &&
      (last_code_ != 0 || contains(command, "$_") || contains(command, "${_"))) {
    before += fmt::format(R"({{ __tspec_return {} "$__tspec_word" && : "$_"; }} 2>/dev/null; )",
                          last_code_);
  } else if (last_code_ != 0) {
    before += fmt::format("{{ (exit {}) && :; }} 2>/dev/null; ", last_code_);
  }
  const bool may_fail = exchange.exit_code != 0 || execution_.worker().options.updates_snapshots;
  if (process_->strict) return process_->strict->text_for(command, before, after, may_fail) + '\0';
  std::string text = before + command + (after.empty() ? "" : "\n\n" + after);
  if (!contains(text, "\n")) return " " + text + "\n";
  text = replace_all(replace_all(text, "\\", "\\\\"), "\n", "\\n");
  return fmt::format("eval \"$(printf %b {})\"\n", shell_quoted(text));
}

// Strict bash also gets the next commands, as far as they need nothing of this one.
void TranscriptShell::send(const op::Exchange& first, const std::string& command) {
  constexpr std::ptrdiff_t kMostAtOnce = 1000;
  std::string texts = text_for(first, command);
  first_unsent_ = &first + 1;
  if (!process_->strict) return process_->write(texts);
  const op::Exchange* end = &first + std::min(kMostAtOnce, &step_.exchanges.back() - &first + 1);
  for (; first_unsent_ != end && can_follow_at_once(*first_unsent_, first_unsent_[-1]);
       ++first_unsent_) {
    try {
      texts += text_for(*first_unsent_, first_unsent_->command.pieces[0].text);
    } catch (const std::runtime_error&) {
      break;  // it is reported in its turn
    }
  }
  const std::string path = execution_.processes().shell_folder().path() + "/texts";
  unlink(path.c_str());
  create_file(path, texts, 0600);
  process_->write(path + "\n");
}

TranscriptShell::Result TranscriptShell::await_start() {
  return await_marker(execution_.settings().helper_timeout());
}

TranscriptShell::Result TranscriptShell::run(const op::Exchange& exchange,
                                             const std::string& command) {
  if (process_->strict) process_->strict->next_exchange();
  if (!is_cram_ && &exchange >= first_unsent_) send(exchange, command);
  // While the shell runs ahead, each write that had to wake this process would slow it down.
  const bool runs_ahead =
      (is_cram_ ? &step_.exchanges.back() : first_unsent_ - 1) - &exchange > kManyCommands;
  if (runs_ahead && !find_marker()) {
    std::this_thread::sleep_for(kNap);
    process_->read_stream(0);
  }
  return await_marker(exchange.timeout ? std::chrono::nanoseconds(*exchange.timeout)
                                       : execution_.settings().timeout);
}

TranscriptShell::Result TranscriptShell::finish() {
  if (process_->strict) process_->strict->next_exchange();
  if (!is_cram_) process_->write("\n");
  return await_marker(execution_.settings().helper_timeout());
}

void TranscriptShell::stop() {
  if (!process_->exit) execution_.processes().stop({process_});
  output_keeper_.close();
}

bool TranscriptShell::is_over_limit() const {
  constexpr std::size_t kLongestMarker = 40;
  const std::size_t markers = (step_.exchanges.size() + 1) * kLongestMarker;
  return execution_.commands.output_bytes + process_->output_size() >
         execution_.settings().output_limit + markers;
}

// The offset of the next marker, once all of it has come.
std::optional<std::size_t> TranscriptShell::find_marker() {
  const std::string_view text = process_->streams[0].text();
  const auto found = matching::find_text(text.substr(searched_), marker_start_);
  searched_ = found
                  ? searched_ + *found
                  : std::max(searched_ + marker_start_.size(), text.size()) - marker_start_.size();
  if (!found || text.find(kMarkerEdge, searched_ + 1) == std::string_view::npos)
    return std::nullopt;
  return searched_;
}

TranscriptShell::Result TranscriptShell::await_marker(std::chrono::nanoseconds limit) {
  Supervisor& processes = execution_.processes();
  const Waited waited =
      processes.wait_until([&] { return find_marker() || process_->exit || is_over_limit(); },
                           {.deadline = Clock::now() + limit});
  if (process_->exit && !find_marker()) processes.drain(*process_);
  if (waited == Waited::Cancelled) return take_rest(End::Cancelled);
  if (is_over_limit()) return take_rest(End::TooMuchOutput);
  const auto marker = find_marker();
  if (!marker) return take_rest(waited == Waited::TimedOut ? End::TimedOut : End::ShellEnded);

  const std::string_view text = process_->streams[0].text();
  const std::size_t begin = *marker + marker_start_.size();
  const std::size_t end = text.find(kMarkerEdge, begin);
  const auto numbers = split(text.substr(begin, end - begin), " ");
  Result result{.output = std::string(text.substr(taken_, *marker - taken_))};
  taken_ = searched_ = end + 1;
  marker_bytes_ += taken_ - *marker;
  if (is_cram_ && numbers.back() != std::to_string(markers_)) result.end = End::OutOfStep;
  ++markers_;
  result.exit.code = static_cast<int>(parse_int(numbers[0]).value_or(1));
  if (process_->strict) {
    process_->strict->drop_own_name(result.output);
    process_->strict->look_for_crashed_pipeline(result.output);
    result.exit.failure = process_->strict->judge(result.exit.code);
    if (result.exit.failure) result.exit.code = result.exit.failure->status;
    result.exit.has_refuted = process_->strict->log().has_refuted();
    result.hidden_errors = process_->strict->take_hidden_errors();
  }
  last_code_ = result.exit.code;
  Capture& unchecked = process_->streams[1];
  if (unchecked.is_open() && (last_code_ != 0 || result.output.empty())) {
    processes.drain(*process_);
    // After a success the shell may be ahead, so this may also be what a later command needs.
    result.unchecked = last_code_ != 0 ? unchecked.take_all() : std::string(unchecked.text());
  }
  return result;
}

// What the shell left in the background may hold the pipe for ever, so that is awaited only
// briefly.
TranscriptShell::Result TranscriptShell::take_rest(End end) {
  Supervisor& processes = execution_.processes();
  stop();
  processes.wait_until([&] { return !process_->streams[0].is_open() || is_over_limit(); },
                       {.deadline = Clock::now() + Supervisor::kLinger, .yields_to_cancel = false});
  processes.drain(*process_);
  if (is_over_limit() && end == End::ShellEnded) end = End::TooMuchOutput;
  if (end == End::TooMuchOutput) processes.stop({process_});
  process_->apply_strict_rule();
  const std::string all = process_->streams[0].take_all();
  if (process_->streams[1].is_open()) process_->streams[1].end_here();
  execution_.commands.output_bytes += all.size() - marker_bytes_;
  const std::size_t next = all.find(marker_start_, taken_);
  return {end, all.substr(taken_, next - taken_), process_->exit.value_or(Exit{}), "",
          process_->strict ? process_->strict->take_hidden_errors() : ""};
}

}  // namespace tspec

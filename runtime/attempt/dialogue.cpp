// The steps that wait for a running command and act on it. Each has the test's TIMEOUT.
#include <fmt/core.h>

#include <ranges>

#include "base/strings.hpp"
#include "base/visible.hpp"
#include "runtime/attempt/expected_lines.hpp"
#include "runtime/attempt/explanations.hpp"
#include "runtime/matching/wrapped_rows.hpp"

namespace tspec::steps {
namespace {

using namespace std::chrono_literals;

// Under --update, a screen that has not changed for so long is the one to store.
constexpr auto kQuietForUpdate = 1s;

std::string screen_text(std::vector<std::string> lines) {
  while (!lines.empty() && lines.back().empty()) lines.pop_back();
  return join(lines, "", [](const std::string& line) { return line + "\n"; });
}

// Which screens a check of the screen may take.
enum class Frame { BeforeAnother, Any, AtPause, Idle, Last };

// A test that goes on to wait for more, or to interrupt, may mean a frame of a program at work.
Frame frame_meant_by(Execution& execution, const Step& check) {
  const std::vector<const Step*> steps = all_steps(*execution.test().procedure);
  for (const Step* step :
       std::ranges::subrange(std::ranges::find(steps, &check), steps.end()) | std::views::drop(1)) {
    if (is<AwaitScreenStep>(step)) return Frame::BeforeAnother;
    if (is<AwaitTextStep, SendSignalStep>(step)) return Frame::Any;
    if (const auto* press = as<PressKeysStep>(*step))
      return is_among(press->words.at(0).outline(), {"C-c", "C-z"}) ? Frame::Any : Frame::AtPause;
    if (is<SendTextStep, ResizeStep>(step)) return Frame::AtPause;
    if (is<AwaitExitStep>(step)) break;
  }
  return execution.settings().timeout_ok ? Frame::AtPause : Frame::Last;
}

// One step of a dialogue, while it runs.
class Turn {
 public:
  Turn(Execution& execution, const Step& step)
      : io(command_of(execution).interaction()),
        execution_(execution),
        step_(step),
        command_(command_of(execution)) {}

  Interaction& io;
  Clock::time_point start = Clock::now();

  bool has_ended() const { return command_.process().exit.has_value(); }

  // False if the command ended, its time ran out or the run was cancelled before that.
  bool await(const std::function<bool()>& is_done) {
    bool was_done = false;
    const auto limit = execution_.settings().timeout;
    // A search of much text is not repeated so often that reading falls behind.
    Clock::time_point next_try;
    const auto is_over = [&] {
      const Clock::time_point now = Clock::now();
      // The news of its end can overtake its last output.
      if (now < next_try || has_ended()) return false;
      was_done = is_done();
      if (Clock::now() - now > 2ms) next_try = Clock::now() + 3 * (Clock::now() - now);
      return was_done;
    };
    waited_ = command_.wait(is_over, limit, true);
    if (was_done || waited_ == Waited::Cancelled || command_.is_over_limit()) return was_done;
    if (has_ended()) command_.read_to_end();
    return is_done();
  }

  // From here on, output belongs to this step.
  void begin(std::optional<ScreenSize> new_size = std::nullopt) {
    if (!std::exchange(has_begun_, true)) command_.record(step_, new_size);
  }

  // `mismatch` says what was missing.
  bool fail(Finding mismatch, Status at_deadline = Status::Timeout) {
    begin();
    if (waited_ == Waited::Cancelled || command_.is_over_limit()) return command_.finish(false);
    if (!has_ended()) {
      mismatch.message += " after " + format_duration(execution_.settings().timeout);
      if (at_deadline == Status::Timeout) mismatch.kind = "timeout";
      execution_.fail(at_deadline, std::move(mismatch));
      return command_.finish(false);
    }
    if (!command_.finish(true) && !execution_.is_passing()) return false;
    const FinishedCommand& ended = *execution_.commands.finished;
    execution_.attempt.lacks_program |= !ended.exit.is_orderly() && ended.exit.fatal_signal() == 0;
    const std::string missing = ", and " + mismatch.message;
    return execution_.fail(Status::Fail,
                           explain_exit(execution_, *ended.command, ended.outcome.output,
                                        std::move(mismatch), "the command", missing));
  }

  bool act(const std::function<bool()>& is_ready, const std::function<void()>& action,
           std::optional<ScreenSize> new_size = std::nullopt) {
    start = Clock::now();
    if (!await([&] { return !has_ended() && is_ready(); }))
      return fail({"check", step_.span, "this step was never reached"});
    begin(new_size);
    action();
    return true;
  }

  bool type(const std::function<std::string()>& input) {
    if (io.holds_line() && input() == "\r") {
      begin();
      io.type("\r");
      return true;
    }
    return act([&] { return io.is_ready_for(input(), start); }, [&] { io.type(input()); }) &&
           (!io.is_input_left() || await([&] { return !io.is_input_left(); }) ||
            fail({"check", step_.span, "this was never read"}));
  }

  bool has_settled() { return has_ended() ? !io.has_work() : io.has_settled(start); }
  bool has_said_all() { return has_ended() || io.awaits_input(start); }
  bool shows(Frame frame) {
    // That the program never ends is for a later step to report.
    if (frame == Frame::Last) return has_ended() || waited_ == Waited::TimedOut;
    // An event loop listens for input while its answer is still on its way.
    if (frame == Frame::Idle && !has_ended() && !io.is_idle()) return false;
    return frame <= Frame::Any || has_said_all();
  }
  bool has_drawn_answer() {
    io.screen();
    return has_ended() ? !io.has_work() : io.has_answered(start);
  }

 private:
  static LiveCommand& command_of(Execution& execution) { return *execution.commands.running; }

  Execution& execution_;
  const Step& step_;
  LiveCommand& command_;
  Waited waited_ = Waited::Done;
  bool has_begun_ = false;
};

// Apart from its line ends, so that the next WAIT cannot mistake the echo for an answer.
std::vector<std::string_view> in_keystrokes(std::string_view text) {
  std::vector<std::string_view> parts;
  while (!text.empty()) {
    parts.push_back(text.substr(0, std::max<std::size_t>(text.find_first_of("\r\n"), 1)));
    text.remove_prefix(parts.back().size());
  }
  return parts;
}

// One at a time, so that a line that is never read is noticed.
std::vector<std::string_view> in_lines(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    lines.push_back(text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1));
    text.remove_prefix(lines.back().size());
  }
  return lines;
}

// Whether more text on the same line could make the match longer, or undo it.
bool could_change(const Regex& regex, std::string_view text, const RegexMatch& match) {
  return match.end == text.size() && std::ranges::any_of(std::string_view("0a ."), [&](char next) {
           const auto longer = regex.search(std::string(text) + next, match.begin);
           return !longer || longer->groups != match.groups;
         });
}

void require_open_input(const Execution& execution) {
  const LiveCommand& command = *execution.commands.running;
  if (!command.interaction().emulator() && !command.process().input_pipe)
    throw EvaluationError("an earlier C-d has closed the command's input");
}

Finding explain_no_match(Execution& execution, const AwaitTextStep& step, const Interaction& io) {
  Finding finding{"check", step.span, "nothing has matched this"};
  const std::string_view seen = io.new_text();
  if (!io.is_full_screen())
    finding.notes.push_back({"searched", seen.empty()
                                             ? "nothing: no output has come since the last step"
                                             : in_quotes(last_bytes(seen, 200))});
  if (contains(seen, execution.evaluator().render_plain(step.regex)))
    finding.notes.push_back({"hint",
                             "it would match as plain text, but it is a regex; put a backslash "
                             "before each special character"});
  if (!io.emulator() && execution.regex(step.regex).search(io.text()))
    finding.notes.push_back({"hint",
                             "it matches output from before the last input or WAIT; if the "
                             "program answers before Enter, put the WAIT before the PRESS"});
  return finding;
}

void review_wrapped_text(Execution& execution, const AwaitScreenStep& step,
                         SnapshotVerdict& verdict) {
  const auto is_cut = [&](const Regex& regex) {
    return !matching::rows_cutting(regex, execution.written_rows()).empty();
  };
  if (verdict.mismatch) {
    if (is_updating(execution) && is_cut(Regex(escape_regex(execution.folder()))))
      verdict.obstacle = "the path of {{TMP}} wraps, and differs in each run; widen the TTY";
    return;
  }
  for (const op::ExpectedLine& line : step.lines) {
    if (line.form.kind != LineForm::Kind::GapWithout) continue;
    const std::string pattern = execution.text(line.text);
    if (!is_cut(Regex(pattern)) && !is_cut(Regex(escape_regex(pattern)))) continue;
    verdict.obstacle = "the screen has what a `... (none:)` forbids, across the end of a row";
    verdict.mismatch = Finding{"check", line.span, "", {{"found", verdict.obstacle}}};
    return;
  }
}

}  // namespace

bool dialogue(Execution& execution, const DialogueStep& /*step*/) {
  execution.commands.converses_next = true;
  return true;
}

bool await_text(Execution& execution, const AwaitTextStep& step) {
  Turn turn(execution, step);
  turn.begin();
  const Regex regex = execution.regex(step.regex);
  std::string screen;
  std::string_view text;
  std::optional<RegexMatch> match;
  const std::size_t context = turn.io.new_text_in_context().size() - turn.io.new_text().size();
  const auto search = [&] {
    match = regex.search(text = turn.io.new_text_in_context(), context);
    while (match && turn.io.echoes().is_in_paste(text, match->begin, match->end))
      match = regex.search(text, match->end);
  };
  const auto finds = [&] {
    search();
    // More may be on its way: the 12 may be the start of 123.
    if (match && match->end == text.size() && !text.ends_with('\n')) {
      if (!turn.has_settled()) return false;
      const bool has_said_all = turn.has_said_all();
      search();  // both questions read output
      if (match && !has_said_all && could_change(regex, text, *match)) return false;
    }
    if (match || !turn.io.is_full_screen() || !turn.has_drawn_answer()) return match.has_value();
    screen = screen_text(turn.io.new_rows());
    return (match = regex.search(text = screen)).has_value();
  };
  const auto finds_soon = [&] {
    while (!finds()) {
      if (!turn.io.catch_quick_answer()) return false;
    }
    return true;
  };
  if (!turn.await(finds_soon)) return turn.fail(explain_no_match(execution, step, turn.io));
  capture_groups(execution, regex, *match, text);
  turn.io.skip(text.data() == screen.data() ? turn.io.new_text().size() : match->end - context);
  return true;
}

bool send_text(Execution& execution, const SendTextStep& step) {
  require_open_input(execution);
  Turn turn(execution, step);
  const std::string text = execution.text(step.text);
  terminal::Emulator* terminal = turn.io.emulator();
  if (text.empty()) turn.begin();
  if (terminal && !step.is_exact && contains(text, "\n"))
    return turn.type([&] { return terminal->pasted(text); });
  return std::ranges::all_of(
      terminal ? in_keystrokes(text) : in_lines(text),
      [&](std::string_view part) { return turn.type([&] { return std::string(part); }); });
}

bool press_keys(Execution& execution, const PressKeysStep& step) {
  Turn turn(execution, step);
  return std::ranges::all_of(execution.texts(step.words), [&](const std::string& name) {
    require_open_input(execution);
    const Key key = *parse_key(name);
    if (terminal::Emulator* terminal = turn.io.emulator())
      return turn.type([&] { return terminal->codes_of(key); });
    const auto bytes = key_on_pipe(key);
    if (!bytes) throw EvaluationError(fmt::format("{} needs a TTY", in_quotes(name)));
    if (!turn.type([&] { return *bytes; })) return false;
    if (bytes->empty()) execution.commands.running->process().write_and_close("");
    return true;
  });
}

bool send_signal(Execution& execution, const SendSignalStep& step) {
  Turn turn(execution, step);
  const int number = *parse_signal(execution.text(step.text));
  return turn.act([&] { return turn.has_settled(); }, [&] { turn.io.signal(number); });
}

bool resize(Execution& execution, const ResizeStep& step) {
  Turn turn(execution, step);
  const ScreenSize size = *parse_screen_size(execution.text(step.text));
  turn.io.screen();
  return turn.act([&] { return turn.has_settled(); }, [&] { turn.io.resize(size); }, size);
}

bool await_screen(Execution& execution, const AwaitScreenStep& step) {
  Turn turn(execution, step);
  turn.begin();
  const Scrubs scrubs = scrubs_of(execution, step.scrubs);
  std::optional<SnapshotVerdict> verdict;
  std::string judged;
  Clock::time_point changed = Clock::now();
  const auto judge = [&] {
    std::string screen = screen_text(turn.io.screen().lines());
    if (verdict && screen == judged) return;
    changed = Clock::now();
    verdict = compare_lines(execution, step, step.lines, judged = std::move(screen), scrubs, true);
    review_wrapped_text(execution, step, *verdict);
  };
  const Frame meant = frame_meant_by(execution, step);
  const bool denies = std::ranges::any_of(step.lines, [](const op::ExpectedLine& line) {
    return line.form.kind == LineForm::Kind::GapWithout;
  });
  const Frame frame = denies ? std::max(meant, Frame::Idle) : meant;
  bool has_matched = false;
  const auto is_decided = [&] {
    const bool counts = turn.shows(frame);
    if (!turn.has_drawn_answer()) return false;
    judge();
    has_matched |= !verdict->mismatch;
    if (!verdict->mismatch) return counts && !step.lines.empty();
    // A screen that is written down gets all its time to come.
    const auto now = Clock::now();
    const bool is_due = step.lines.empty() || now - turn.start >= execution.settings().timeout;
    const bool is_quiet = now - changed > std::min<Clock::duration>(
                                              kQuietForUpdate, execution.settings().timeout / 2);
    return is_updating(execution) && counts &&
           (turn.has_ended() || (is_due && is_quiet && turn.io.is_at_rest()));
  };
  if (turn.await(is_decided)) {
    if (meant == Frame::BeforeAnother)
      verdict->obstacle =
          "another screen follows at once, so this is a passing frame; write it yourself";
    return judge_snapshot(execution, step, std::move(*verdict)) ||
           execution.commands.running->finish(false);
  }
  judge();
  Finding finding = verdict->mismatch.value_or(Finding{"check", step.span});
  finding.message =
      verdict->mismatch ? "the screen has not matched this" : "the screen has not come to rest";
  if (has_matched && !step.lines.empty())
    finding.notes.push_back({"hint",
                             "it has matched while the program was at work; if that frame is "
                             "meant, WAIT for what follows it"});
  return turn.fail(std::move(finding), Status::Fail);
}

bool await_true(Execution& execution, const AwaitTrueStep& step) {
  Turn turn(execution, step);
  turn.begin();
  Evaluator& evaluator = execution.evaluator();
  std::optional<std::size_t> judged_at;
  std::exception_ptr fault;
  // That something is absent can be true of any early frame, also beside something that is there.
  const bool denies = has_negation(step) || contains(step.span.text(), "!=") ||
                      execution.holds_for_blank_screen(*step.condition);
  const Frame frame =
      std::max(frame_meant_by(execution, step), denies ? Frame::Idle : Frame::AtPause);
  const auto holds = [&] {
    if (!turn.shows(frame)) return false;
    if (!turn.has_drawn_answer() || judged_at == turn.io.shown_bytes()) return false;
    judged_at = turn.io.shown_bytes();
    evaluator.forget();
    evaluator.observations.clear();
    evaluator.near_miss.reset();
    fault = nullptr;
    try {
      return evaluator.holds(*step.condition);
    } catch (const EvaluationError&) {
      fault = std::current_exception();  // as for a line that is not drawn yet
      return false;
    }
  };
  if (turn.await(holds)) {
    auto finding = take_near_miss(execution, step);
    if (finding) execution.fail(Status::Fail, std::move(*finding));
    return !finding || execution.commands.running->finish(false);
  }
  if (!fault)
    return turn.fail(explain_false(execution, step, "this has not come true"), Status::Fail);
  execution.commands.running->finish(false);
  std::rethrow_exception(fault);
}

}  // namespace tspec::steps

#include "runtime/attempt/interaction.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <thread>

#include "base/linux/spawn.hpp"
#include "base/strings.hpp"
#include "runtime/plan/arena.hpp"
#include "runtime/shell/traps.hpp"

namespace tspec {
namespace {

using namespace std::chrono_literals;

// For a program with a thread that never rests.
constexpr auto kPatienceWithBusy = 500ms;
// For one that sleeps, and looks for input now and then.
constexpr auto kPatienceWithSleeping = 2s;
// Sooner, a key after Escape would be taken for the rest of a sequence.
constexpr auto kPauseAfterEscape = 150ms;
// To sleep and be woken takes longer than most programs take to answer.
constexpr auto kQuickAnswer = 100us;
constexpr auto kLongestTurn = 20ms;
constexpr std::string_view kEndOfInput = "\x04";
// A program that only asks cannot make tspec hold ever more answers.
constexpr std::size_t kMostPendingAnswers = 65536;

}  // namespace

Interaction::Interaction(Supervisor& processes, Command& command, std::optional<ScreenSize> size,
                         std::chrono::nanoseconds timeout)
    : processes_(processes),
      command_(command),
      timeout_(timeout),
      probe_(command.pid,
             size ? command.terminal_path : name_of_descriptor(command.input_pipe.get())) {
  if (!size) return;
  emulator_ = std::make_unique<terminal::Emulator>(*size);
  reading_end_ = open_descriptor(command.terminal_path, O_RDONLY | O_NOCTTY | O_NONBLOCK);
}

std::string_view Interaction::text() const {
  return std::string_view(plain_.text).substr(0, echo_to_skip_.empty() ? SIZE_MAX : mark_);
}

void Interaction::skip_echo() {
  const std::size_t at = plain_.text.find(echo_to_skip_, mark_);
  if (echo_to_skip_.empty() || at == std::string::npos) return;
  mark_ = mark_at_input_ = at + std::exchange(echo_to_skip_, "").size();
}

void Interaction::take_output() {
  follows_screen_ |= contains(command_.streams[0].text().substr(scanned_[0]), "\x1b");
  for (std::size_t stream = 0; stream < scanned_.size(); ++stream)
    scanned_[stream] += plain_.add(command_.streams[stream].text().substr(scanned_[stream]));
  if (!emulator_ || shown_ == scanned_[0]) return;
  skip_echo();
  if (follows_screen_) draw();
}

const terminal::Emulator& Interaction::screen() {
  if (!std::exchange(follows_screen_, true)) draw();
  return *emulator_;
}

std::vector<std::string> Interaction::new_rows() {
  std::vector<std::string> rows = screen().lines();
  if (emulator_->shows_alternate_screen() || !rows_before_redraw_) return rows;
  for (std::string& row : rows) {
    if (std::ranges::count(*rows_before_redraw_, row) > 0) row.clear();
  }
  return rows;
}

void Interaction::draw() {
  if (shown_ == scanned_[0]) return;
  const std::string_view output = command_.streams[0].text().substr(0, scanned_[0]);
  if (!rows_before_redraw_ && plain_.last_jump >= mark_at_input_ &&
      !emulator_->shows_alternate_screen()) {
    const std::string_view before = output.substr(0, output.find('\x1b', shown_));
    shown_ += emulator_->show(before.substr(shown_), Clock::now() + kLongestTurn);
    rows_before_redraw_ = emulator_->lines();
  }
  shown_ += emulator_->show(output.substr(shown_), Clock::now() + kLongestTurn);
  is_behind_ =
      terminal::first_token(output.substr(shown_)).kind != terminal::Token::Kind::Incomplete;
  const std::string answers = emulator_->take_answers();
  if (answers.empty() || command_.pending_input.size() > kMostPendingAnswers) return;
  command_.write(answers);
  output_at_look_.reset();
}

void Interaction::update() {
  modes_.reset();
  if (holds_line()) {
    held_echo_.clear();
    output_at_look_.reset();
    command_.write(std::exchange(held_line_, ""));
  }
  take_output();
  while (!to_type_.empty() && !command_.exit && is_ready_for(to_type_.front(), waiting_since_))
    type_next();
}

bool Interaction::catch_quick_answer() {
  const std::size_t before = command_.output_size();
  while (command_.output_size() == before) {
    if (Clock::now() - input_time_ > kQuickAnswer) return false;
    std::this_thread::yield();  // the program may be waiting for this core
    command_.read_stream(0);
  }
  take_output();
  return true;
}

void Interaction::type_as_stdin(std::string_view text, bool is_exact) {
  is_exact_ = is_exact;
  // In the middle of a line, the first Ctrl-D only sends that line.
  const bool ends_line = text.empty() || text.ends_with('\n') || text.ends_with('\r');
  while (!text.empty()) {
    const std::size_t size = std::min(text.find_first_of("\r\n"), text.size() - 1) + 1;
    to_type_.emplace_back(text.substr(0, size));
    text.remove_prefix(size);
  }
  to_type_.resize(to_type_.size() + (ends_line ? 1 : 2), std::string(kEndOfInput));
}

void Interaction::type_next() {
  std::string input = std::move(to_type_.front());
  to_type_.pop_front();
  if (!is_exact_ && input.ends_with('\n') && !(terminal_modes().c_iflag & ICRNL))
    input.back() = '\r';
  if (input == kEndOfInput && is_raw()) std::erase(to_type_, input);
  // Patience that has run out is not renewed for each line.
  if (look_.awaits_input) waiting_since_ = Clock::now();
  type(input);
}

const termios& Interaction::terminal_modes() const {
  if (!modes_) tcgetattr(reading_end_.get(), &modes_.emplace());
  return *modes_;
}

bool Interaction::is_raw() const { return emulator_ && !(terminal_modes().c_lflag & ICANON); }

bool Interaction::raises_signal(std::string_view input) const {
  if (!emulator_ || input.size() != 1) return false;
  const termios& modes = terminal_modes();
  const auto is_key = [&](int role) { return modes.c_cc[role] == static_cast<cc_t>(input[0]); };
  return (modes.c_lflag & ISIG) && (is_key(VINTR) || is_key(VQUIT) || is_key(VSUSP));
}

// The kernel suspends no process group that has no shell to resume it.
void Interaction::refuse_lost_suspension(std::string_view input) const {
  if (!raises_signal(input) || terminal_modes().c_cc[VSUSP] != static_cast<cc_t>(input[0]) ||
      tcgetpgrp(command_.streams[0].fd()) != command_.pid)
    return;
  const auto handles_it = [](const ProcessInfo& process) {
    return handles_signal(process.pid, SIGTSTP);
  };
  if (std::ranges::none_of(processes_.processes_of(command_), handles_it))
    throw EvaluationError("C-z would suspend nothing here; start the program from `RUN bash -i`");
}

// To poll a terminal also makes the kernel deliver what is still on its way there.
bool Interaction::has_unread_input() const {
  if (!command_.pending_input.empty() || was_unread_at_close_) return true;
  if (!emulator_) {
    int bytes = 0;
    return ioctl(command_.input_pipe.get(), FIONREAD, &bytes) == 0 && bytes > 0;
  }
  pollfd input{reading_end_.get(), POLLIN, 0};
  return poll(&input, 1, 0) > 0 && (input.revents & POLLIN);
}

const Interaction::Look& Interaction::look() {
  constexpr int kTries = 4;
  for (int tries = 0; tries < kTries && output_at_look_ != command_.output_size(); ++tries) {
    if (tries > 0) std::this_thread::yield();
    const bool has_unread = has_unread_input();
    if (tries > 0) processes_.drain(command_);
    const std::size_t output = command_.output_size();
    const Activity activity = command_.exit ? Activity() : probe_.look();
    modes_.reset();
    processes_.drain(command_);
    const bool is_quiet = command_.output_size() == output;
    output_at_look_ = output;
    take_output();
    // On a terminal that collects lines, that is how irb throws away what was typed ahead.
    const bool awaits =
        activity.awaits_input || (activity.checks_input && (!emulator_ || is_raw()));
    look_ = {activity.is_at_rest && is_quiet && output_at_look_ && !is_behind_,
             awaits && !has_unread, has_unread, activity.may_go_on};
    // Nothing but input or output can change that.
    if (!look_.is_at_rest || !look_.awaits_input) output_at_look_.reset();
    if (look_.is_at_rest) break;
  }
  return look_;
}

bool Interaction::is_at_rest() {
  output_at_look_.reset();
  return look().is_at_rest;
}

bool Interaction::is_idle() {
  output_at_look_.reset();
  return !look().may_go_on || is_out_of_patience(std::max(start_time_, input_time_));
}

bool Interaction::is_ready_for(std::string_view input, Clock::time_point since) {
  if (Clock::now() < not_before_) return false;
  if (raises_signal(input)) return has_settled(since);
  const auto waited = Clock::now() - since;
  const Look& seen = look();
  const bool may_want_it = seen.awaits_input || (!seen.has_unread_input && is_raw());
  return (may_want_it && (seen.is_at_rest || waited > kPatienceWithBusy)) ||
         (seen.is_at_rest && waited > kPatienceWithSleeping) || waited > timeout_ / 2;
}

bool Interaction::has_settled(Clock::time_point since) {
  const auto waited = Clock::now() - since;
  const Look& seen = look();
  if (is_behind_) return false;
  const bool has_reacted = command_.output_size() > output_at_input_;
  return (!seen.has_unread_input &&
          (seen.is_at_rest || (has_reacted && waited > kPatienceWithBusy))) ||
         is_out_of_patience(since);
}

bool Interaction::is_out_of_patience(Clock::time_point since) const {
  return Clock::now() - since > std::min<Clock::duration>(kPatienceWithSleeping, timeout_ / 2);
}

bool Interaction::awaits_input(Clock::time_point since) {
  return has_settled(since) && (look_.awaits_input || is_out_of_patience(since));
}

bool Interaction::has_answered(Clock::time_point since) {
  // The line end that follows a password is no answer yet.
  const std::string_view output = command_.streams[0].text();
  const bool has_written = output.find_first_not_of("\r\n", output_at_input_) != std::string::npos;
  return awaits_input(since) || (has_written && has_settled(since));
}

void Interaction::note_input() {
  mark_ = mark_at_input_ = plain_.text.size();
  echo_to_skip_ = std::exchange(held_echo_, "");
  output_at_input_ = command_.output_size();
  input_time_ = Clock::now();
  rows_before_redraw_.reset();
  output_at_look_.reset();
}

void Interaction::type(std::string_view input) {
  refuse_lost_suspension(input);
  was_unasked_ = !look_.awaits_input && !raises_signal(input);
  if (input == "\x1b") not_before_ = Clock::now() + kPauseAfterEscape;
  note_input();
  if (emulator_) note_typed(input);
  if (!holds_line() && may_hold(input)) {
    held_line_ = input;
    if (terminal_modes().c_lflag & ECHO) held_echo_ = input;
  } else {
    command_.write(std::exchange(held_line_, "").append(input));
  }
}

void Interaction::note_typed(std::string_view input) {
  const bool is_echoed = (terminal_modes().c_lflag & ECHO) != 0;
  if (to_type_.empty()) echoes_.add(mark_, input, is_echoed);
  // A control character is echoed as two.
  const auto is_control = [](unsigned char c) { return c < ' '; };
  if (is_echoed)
    output_at_input_ +=
        echo_to_skip_.size() + input.size() + std::ranges::count_if(input, is_control);
  if (is_raw()) return unfinished_line_.clear();
  for (const char c : input) {
    if (is_control(c) && c != '\t') {
      unfinished_line_.clear();
    } else {
      require_typable(unfinished_line_ += c);
    }
  }
}

// The program cannot tell the difference, and the echo is the text itself, in one piece.
bool Interaction::may_hold(std::string_view input) const {
  constexpr std::size_t kLongest = 200;
  if (!emulator_ || !look_.is_at_rest || !look_.awaits_input || input.size() > kLongest)
    return false;
  const termios& modes = terminal_modes();
  const auto is_plain = [&](unsigned char c) {
    return c >= ' ' && c <= '~' && std::ranges::count(modes.c_cc, c) == 0;
  };
  return (modes.c_lflag & ICANON) && !(modes.c_lflag & EXTPROC) && !(modes.c_iflag & IUCLC) &&
         !(modes.c_oflag & OLCUC) && std::ranges::all_of(input, is_plain);
}

bool Interaction::is_input_left() const { return was_unasked_ && has_unread_input(); }

void Interaction::resize(ScreenSize size) {
  note_input();
  emulator_->resize(size);
  set_size(reading_end_.get(), size);
}

// A shell that only starts the programs would die of it, and hide how they took it.
void Interaction::signal(int number) {
  note_input();
  std::set<pid_t> starters = {getpid()};
  std::vector<pid_t> programs;
  for (const ProcessInfo& process : processes_.processes_of(command_)) {
    const std::vector<std::string> arguments = process.arguments();
    if (!starters.contains(process.parent) || arguments.empty()) continue;
    const bool is_shell = arguments == command_.shell_arguments;
    const bool has_trap = is_shell && bash::traps_signal(command_.script, number);
    if ((is_shell && !has_trap) || arguments[0] == meter_name()) {
      starters.insert(process.pid);
    } else {
      programs.push_back(process.pid);
    }
  }
  for (const pid_t program : programs) kill(program, number);
  if (programs.empty()) command_.signal(number);
}

void Interaction::close() {
  was_unread_at_close_ = has_unread_input();
  reading_end_.close();
  to_type_.clear();
}

bool Interaction::is_full_screen() const {
  return emulator_ && (emulator_->shows_alternate_screen() || plain_.last_jump >= mark_);
}

}  // namespace tspec

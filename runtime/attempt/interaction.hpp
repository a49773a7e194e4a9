// The user's side of a running command's terminal or pipes. Like a person, it reads what has come
// before it types, and types only when the program is waiting: earlier input could be thrown away,
// or be read in another mode.
#pragma once

#include <termios.h>

#include <deque>

#include "base/linux/activity.hpp"
#include "runtime/process/supervisor.hpp"
#include "runtime/terminal/echoes.hpp"
#include "runtime/terminal/emulator.hpp"
#include "runtime/terminal/escapes.hpp"

namespace tspec {

class Interaction {
 public:
  // Without a size, the command is on pipes.
  Interaction(Supervisor& processes, Command& command, std::optional<ScreenSize> size,
              std::chrono::nanoseconds timeout);

  // Takes in the output that has been read, and answers queries. Call on every turn of a wait.
  void update();
  // Just after input, waits a moment for output without sleeping. Says whether any came.
  bool catch_quick_answer();
  // Whether update() has more to do even if nothing happens.
  bool has_work() const { return !to_type_.empty() || is_behind_; }

  // Lets update() type this, line by line, and then Ctrl-D. Unless `is_exact`, a newline is Enter.
  void type_as_stdin(std::string_view text, bool is_exact);

  // These four become true in the end even for a program that never rests or reads. `since` is when
  // the caller began to ask.
  bool is_ready_for(std::string_view input, Clock::time_point since);
  bool has_settled(Clock::time_point since);
  // The same, but a program that sleeps before it answers the latest input has not settled.
  bool has_answered(Clock::time_point since);
  // Or that sleeps at all.
  bool awaits_input(Clock::time_point since);
  bool is_at_rest();
  // Whether it waits for nothing but input, or has had its time since the latest.
  bool is_idle();

  void type(std::string_view input);
  // Whether type() has put off text that the terminal would only collect into a line. Enter may
  // follow at once, which sends both together; otherwise update() sends the text.
  bool holds_line() const { return !held_line_.empty(); }
  // Whether type() came before the program asked, and the program has still not read it.
  bool is_input_left() const;
  void resize(ScreenSize size);
  void signal(int number);
  // Lets the output end once the command has.
  void close();

  std::string_view text() const;
  // What has come since the latest input or call of skip().
  std::string_view new_text() const { return text().substr(mark_); }
  void skip(std::size_t bytes) { mark_ += bytes; }
  // The same after the last byte that was skipped, which tells `^` whether a line starts there.
  std::string_view new_text_in_context() const {
    return text().substr(mark_ > mark_at_input_ ? mark_ - 1 : mark_);
  }
  bool is_full_screen() const;
  // Null on pipes. Its modes are up to date, but for its text use screen().
  terminal::Emulator* emulator() const { return emulator_.get(); }
  // Drawing is slow, so it begins with the first escape sequence or call of this.
  const terminal::Emulator& screen();
  // Outside the alternate screen, rows from before the latest input are left empty.
  std::vector<std::string> new_rows();
  const terminal::Echoes& echoes() const { return echoes_; }
  std::size_t shown_bytes() const { return is_behind_ ? shown_ : scanned_[0]; }
  std::size_t shown_bytes_with_echo() const { return shown_bytes() + held_echo_.size(); }

 private:
  struct Look {
    bool is_at_rest = false;
    bool awaits_input = false;
    bool has_unread_input = false;
    bool may_go_on = true;
  };

  const Look& look();
  bool has_unread_input() const;
  const termios& terminal_modes() const;
  bool is_raw() const;
  bool raises_signal(std::string_view input) const;
  void refuse_lost_suspension(std::string_view input) const;
  bool may_hold(std::string_view input) const;
  void skip_echo();
  void take_output();
  void draw();
  bool is_out_of_patience(Clock::time_point since) const;
  void note_typed(std::string_view input);
  void type_next();
  void note_input();

  Supervisor& processes_;
  Command& command_;
  std::chrono::nanoseconds timeout_;
  std::unique_ptr<terminal::Emulator> emulator_;
  Descriptor reading_end_;  // of the terminal, to see what is unread
  ActivityProbe probe_;
  terminal::PlainText plain_;
  std::array<std::size_t, 2> scanned_{};
  std::size_t shown_ = 0;
  std::size_t mark_ = 0;
  std::size_t mark_at_input_ = 0;
  std::size_t output_at_input_ = 0;  // with the echo that is due
  std::optional<std::vector<std::string>> rows_before_redraw_;
  terminal::Echoes echoes_;
  std::string unfinished_line_;
  bool follows_screen_ = false;
  bool is_behind_ = false;
  Look look_;
  mutable std::optional<termios> modes_;       // until the next look or update()
  std::optional<std::size_t> output_at_look_;  // while that look still holds
  bool was_unasked_ = false;
  bool was_unread_at_close_ = false;
  Clock::time_point start_time_ = Clock::now();
  Clock::time_point input_time_;
  Clock::time_point not_before_;
  std::string held_line_;
  std::string held_echo_;
  std::string echo_to_skip_;  // it is of text from before the latest input

  std::deque<std::string> to_type_;
  bool is_exact_ = false;
  Clock::time_point waiting_since_ = Clock::now();
};

}  // namespace tspec

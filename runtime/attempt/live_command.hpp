// A command under test, from its start to its result. The steps in between can wait on it, and
// write to or signal its process.
#pragma once

#include "runtime/attempt/interaction.hpp"
#include "runtime/attempt/recording.hpp"
#include "runtime/attempt/settings.hpp"
#include "runtime/regex/regex.hpp"

namespace tspec {

using Scrubs = std::vector<std::pair<Regex, std::string>>;

struct FinishedCommand {
  Span span;
  const Command* command = nullptr;
  CommandResult outcome;
  Exit exit;
  std::string folder;
  std::string hidden_errors;         // what a command that was expected to fail has sent elsewhere
  std::optional<std::string> input;  // only in an action
  bool is_split = false;
  bool was_stopped = false;  // at its deadline, under TIMEOUT_OK
  bool is_awaited = false;   // what it left behind has had its time to end
  // Where the output after the READY line starts, by Stream.
  std::array<std::size_t, 3> after_ready{};
  Scrubs scrubs;
  std::shared_ptr<Interaction> interaction;  // these two only after a dialogue
  std::shared_ptr<DialogueRecording> recording;
  std::shared_ptr<FinishedCommand> without_echo;  // these two are made when an ASSERT needs them
  std::shared_ptr<FinishedCommand> without_colour;
  std::shared_ptr<FinishedCommand> without_words;
};

// A method that returns false has recorded the reason in the execution.
class LiveCommand {
 public:
  LiveCommand(Execution& execution, const RunStep& step);

  Command& process() const { return *command_; }
  // Also returns when the command exits or exceeds its output limit.
  Waited wait(const std::function<bool()>& is_done, std::optional<std::chrono::nanoseconds> limit,
              bool polls = false);
  bool is_over_limit() const;

  // These three are for a dialogue.
  Interaction& interaction() const { return *interaction_; }
  void record(const Step& step, std::optional<ScreenSize> new_size);
  // Once the command has ended, takes in the rest of its output.
  void read_to_end(bool for_screen = true);

  // Waits for the READY line, then starts the AFTER command.
  bool await_readiness();
  bool await_exit();
  // Stops it unless it `has_ended`, and makes it the execution's finished command.
  bool finish(bool has_ended);
  bool is_finished() const { return is_finished_; }

 private:
  std::chrono::nanoseconds ready_limit() const;
  void start(ShellInvocation invocation);
  bool has_really_run();
  void take_dialogue_output();
  void collect();
  void take_output();
  void drop_shells_notice();
  void keep_logs();
  bool report_unready();

  Execution& execution_;
  const Settings& settings_;
  Supervisor& processes_;
  bool is_first_;
  Span span_;
  Command* command_ = nullptr;
  std::shared_ptr<Interaction> interaction_;  // on a terminal, or in a dialogue
  FinishedCommand finished_;
  std::size_t output_size_ = 0;
  bool was_ready_ = false;
  bool is_failure_expected_ = false;
  bool is_finished_ = false;
};

}  // namespace tspec

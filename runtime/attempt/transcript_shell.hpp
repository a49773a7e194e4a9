// The one shell that runs all commands of a transcript. After each it writes a marker with the exit
// code. Commands and markers go through named FIFOs, so no redirection of a command can lose them.
#pragma once

#include "runtime/attempt/execution.hpp"

namespace tspec {

class TranscriptShell {
 public:
  struct Result {
    enum class End { Finished, ShellEnded, OutOfStep, TimedOut, TooMuchOutput, Cancelled };

    End end = End::Finished;
    std::string output;
    Exit exit;
    std::string unchecked;  // after a failure or no output, the end of the stream that is not shown
    std::string hidden_errors;  // what it has sent elsewhere, if it was expected to fail
  };

  // Starts it. Throws std::runtime_error.
  TranscriptShell(Execution& execution, const TranscriptStep& step);
  TranscriptShell(const TranscriptShell&) = delete;
  ~TranscriptShell();

  // Call these in this order. `run` throws std::runtime_error if the command is not valid bash.
  Result await_start();
  Result run(const op::Exchange& exchange, const std::string& command);
  // Waits for the shell's end. The output is what came after the last command, as from a trap.
  Result finish();
  // Ends it at any point.
  void stop();

  Command& process() const { return *process_; }

 private:
  std::string cram_script(const ShellInvocation& invocation) const;
  std::string loop_for_any_shell() const;
  std::string text_for(const op::Exchange& exchange, const std::string& command);
  void send(const op::Exchange& first, const std::string& command);
  Result await_marker(std::chrono::nanoseconds limit);
  std::optional<std::size_t> find_marker();
  Result take_rest(Result::End end);
  bool is_over_limit() const;

  Execution& execution_;
  const TranscriptStep& step_;
  bool is_cram_;
  std::string marker_start_;
  std::string marker_format_;  // for printf, quoted
  std::string commands_path_;  // these three are quoted too
  std::string output_path_;
  std::string unchecked_path_;
  Descriptor output_keeper_;  // keeps the output open while the shell has redirected its own
  Command* process_ = nullptr;
  const op::Exchange* first_unsent_;
  std::size_t markers_ = 0;
  std::size_t marker_bytes_ = 0;
  std::size_t taken_ = 0;  // offsets into the output
  std::size_t searched_ = 0;
  int last_code_ = 0;
};

}  // namespace tspec

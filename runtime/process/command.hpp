// A started command: its process, its output and how it ended.
#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "runtime/process/capture.hpp"
#include "runtime/process/child.hpp"
#include "runtime/process/exit.hpp"
#include "runtime/process/terminal.hpp"
#include "runtime/shell/strict_shell.hpp"

namespace tspec {

using Clock = std::chrono::steady_clock;

// A shell script, and how to launch it.
struct ShellInvocation {
  std::string script;
  // If it has no arguments, the script is run by the default shell, after these files.
  Launch launch;
  std::vector<bash::SourcedFile> sourced;
  std::optional<std::string> transcript;  // see StrictShell
};

// How a command's stdin, stdout and stderr are connected, and how it is supervised.
struct IoOptions {
  enum class Output { Merged, Split, Terminal, Inherited };

  Output output = Output::Merged;
  std::optional<std::string> input;
  bool keeps_all = false;
  bool in_background = false;
  bool may_time_out = false;  // reaching the deadline is not a failure
  bool may_fail = false;      // nor is a non-zero exit code
  bool is_metered = false;
  bool keeps_stdin_open = false;  // stdin is a pipe that stays open
  // With a descriptor here, it shares tspec's terminal and input, and its output is shown there.
  int echo = -1;
  OutputEnds* prepared_output = nullptr;  // taken in place of a new pipe or terminal
};

struct Command {
  struct Chunk {
    std::size_t stream;
    std::size_t size;
  };

  // Starts it. Throws std::runtime_error.
  Command(ShellInvocation invocation, const IoOptions& io, bash::ShellFolder& shells);

  // Writes to its terminal or stdin pipe. The supervisor's loop sends what does not fit at once.
  void write(std::string_view text);
  void write_and_close(std::string_view text);
  void signal(int number) const;

  void read_stream(std::size_t stream);
  void type_input();
  int typing_fd() const { return input_pipe ? input_pipe.get() : streams[0].fd(); }
  // Merges stdout and stderr in the order in which they were read.
  std::string interleave(std::string_view out, std::string_view err) const;
  void read_report();
  void reaped(int status);
  // Updates `exit` with the failures that the strict shell has reported so far.
  void apply_strict_rule();

  std::size_t output_size() const { return streams[0].size() + streams[1].size(); }
  bool is_output_open() const { return streams[0].is_open() || streams[1].is_open(); }
  bool is_ready() const { return streams[0].ready_end() || streams[1].ready_end(); }

  std::string script;
  std::string folder;
  std::string label;                         // for its log; empty if that is kept elsewhere
  pid_t pid = 0;                             // its shell, or the program of a plain command
  std::vector<std::string> shell_arguments;  // empty for a plain command
  std::unique_ptr<bash::StrictShell> strict;
  // The shell, or its keeper or meter. Empty once that is reaped.
  std::optional<Child> child;
  bool is_kept = false;
  bool is_resident = false;  // a SUBJECT process that stays up between examples
  Clock::time_point started;
  std::optional<Exit> exit;
  int kept_fault = 0;              // the signal, if it or one of its orphans crashed
  std::array<Capture, 2> streams;  // the second is stderr, if it is split off
  std::vector<Chunk> arrivals;     // of split streams, in the order of reading
  std::string terminal_path;
  std::string pending_input;       // input not yet written
  Descriptor input_pipe;           // its stdin, or where a transcript's shell reads its commands
  Descriptor report;               // from its keeper or meter
  std::set<pid_t> older_sessions;  // sessions that predate it, and so are not its own

 private:
  std::vector<Descriptor> connect(Launch& launch, const IoOptions& io);
  void start(const Launch& launch);
  bool start_plain(const Launch& launch);
  void ended(int status, std::chrono::nanoseconds elapsed, std::int64_t max_rss = 0);

  bool records_arrivals_;
  bool runs_transcript_;
  bool closes_input_ = false;
};

}  // namespace tspec

// A started command: its process, its output and how it ended.
#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "runtime/process/capture.hpp"
#include "runtime/process/launcher.hpp"

namespace tspec {

using Clock = std::chrono::steady_clock;

struct Exit {
  int code = 0;    // 128 + n after signal n, as shells have it
  int signal = 0;  // 0 if it exited by itself
  std::chrono::nanoseconds elapsed{};
  std::int64_t max_rss = 0;  // if it was metered

  // The signal that killed it or, going by the code, a program that its shell waited for.
  int fatal_signal() const;
  // Found and not killed.
  bool is_orderly() const;
  // "exited with 2", "was killed by SIGSEGV"
  std::string describe() const;
};

std::string signal_name(int signal);

// How a command is connected.
struct Wiring {
  enum class Output { Merged, Split, Terminal };

  Output output = Output::Merged;
  std::optional<std::string> input;
  bool keeps_all = false;
  bool in_background = false;
  bool is_metered = false;
  bool converses = false;  // its input is a pipe that stays open
  // With a descriptor here, it shares tspec's terminal and input, and its output is shown there.
  int echo = -1;
};

struct Command {
  struct Chunk {
    std::size_t stream;
    std::size_t size;
  };

  // Starts it. Throws std::runtime_error.
  Command(Launch launch, const Wiring& wiring);

  void read_stream(std::size_t stream);
  void type_input();
  int typing_fd() const { return conversation ? conversation.get() : streams[0].fd(); }
  // Split streams as one, in the order in which they were read.
  std::string interleave(std::string_view out, std::string_view err) const;
  void read_report();
  void reaped(int status);

  std::size_t output_size() const { return streams[0].size() + streams[1].size(); }
  bool is_output_open() const { return streams[0].is_open() || streams[1].is_open(); }
  bool is_ready() const { return streams[0].ready_end() || streams[1].ready_end(); }

  std::string label;  // for its log; empty if that is kept elsewhere
  pid_t pid = 0;      // its shell
  // The shell, or its keeper or meter. Empty once that is reaped.
  std::optional<Child> child;
  bool is_kept = false;
  bool is_resident = false;  // a subject that is meant to outlive an example
  Clock::time_point started;
  std::optional<Exit> exit;
  std::array<Capture, 2> streams;  // the second is stderr, if it is split off
  std::vector<Chunk> arrivals;     // of split streams, in the order of reading
  std::string untyped;             // for its terminal or conversation
  Descriptor conversation;
  Descriptor report;               // from its keeper or meter
  std::set<pid_t> older_sessions;  // what was already running, and so is not its own
};

}  // namespace tspec

// How a command ended.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/linux/system.hpp"
#include "runtime/shell/failures.hpp"

namespace tspec {

bool is_fault(int signal);

struct Exit {
  int code = 0;    // 128 + n after signal n, as shells have it
  int signal = 0;  // 0 if it exited by itself
  std::chrono::nanoseconds elapsed{};
  std::int64_t max_rss = 0;  // if it was metered
  // Under the strict shell, the part of the script that `code` came from.
  std::optional<bash::Failure> failure;
  bool has_refuted = false;  // a program after a `!` has failed

  static Exit from_wait_status(int status);

  // The signal that killed it or, judging by a code above 128, a child of its shell.
  int fatal_signal() const;
  // Whether it crashed, with a signal such as SIGSEGV or SIGABRT.
  bool has_faulted() const { return is_fault(fatal_signal()); }
  bool is_shell_error() const;
  // Whether the program was found, was started and was not killed by a signal.
  bool is_orderly() const;
  // Whether it was ended by SIGHUP, SIGINT, SIGPIPE or SIGTERM.
  bool was_asked_to_stop() const;
  // "exited with 2", "was killed by SIGSEGV"
  std::string describe() const;
  // describe() prefixed with `subject`, or with the pipeline stage that failed.
  std::string describe(std::string_view subject) const;
};

}  // namespace tspec

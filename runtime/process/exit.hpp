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
  // Under the strict rule, the part of the command that `code` is from.
  std::optional<bash::Failure> failure;

  static Exit from_wait_status(int status);

  // The signal that killed it or, going by the code, a program that its shell waited for.
  int fatal_signal() const;
  // By a signal that a program brings on itself, such as SIGSEGV or SIGABRT.
  bool has_faulted() const { return is_fault(fatal_signal()); }
  bool is_shell_error() const;
  // Found, started and not killed.
  bool is_orderly() const;
  // By HUP, INT, PIPE or TERM, with which people ask a program to stop.
  bool was_asked_to_stop() const;
  // "exited with 2", "was killed by SIGSEGV"
  std::string describe() const;
  // The same after `subject`, or after the stage if one of a pipeline failed.
  std::string describe(std::string_view subject) const;
};

}  // namespace tspec

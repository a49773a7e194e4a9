// Measures a command's peak memory. Linux counts the memory of the process that started a program
// into that program's peak, so the meter, a fresh and tiny copy of tspec, starts it instead.
#pragma once

#include <cstdint>

namespace tspec {

// How a command ended, as the meter or a keeper writes it to a pipe.
struct ExitReport {
  int status = 0;
  std::int64_t max_rss = 0;  // bytes
  std::int64_t nanoseconds = 0;
};

inline constexpr int kMeterReport = 3;

// A program that links this file acts as the meter when started under this name.
const char* meter_name();

}  // namespace tspec

// Measures a command's peak memory. Linux counts the memory of the process that started a program
// into that program's peak, so the meter, a fresh and tiny copy of tspec, starts it instead.
#pragma once

#include "base/linux/processes.hpp"

namespace tspec {

inline constexpr int kMeterReport = 3;

// A program that links this file acts as the meter when started under this name.
const char* meter_name();

}  // namespace tspec

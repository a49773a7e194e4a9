// Starts child processes. Every command is started through here.
#pragma once

#include <sys/types.h>

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace tspec {

struct Launch {
  std::vector<std::string> arguments;
  std::vector<std::string> environment;
  std::string folder;
  int input = -1;  // -1 is /dev/null
  int output = -1;
  int error = -1;
  std::string terminal;  // becomes its controlling terminal and all three streams
  bool shares_session = false;
  // If set, a fork of this process runs it in place of a program.
  std::function<void()> body;
  int meter_report = -1;  // if set, the command runs under the meter, which reports here
  std::string program;    // the executable, if it differs from arguments[0]
  std::optional<mode_t> umask;
};

// The child has default signal handling and descriptors 0 to 2 only. Throws std::system_error.
pid_t spawn(const Launch& launch);

// Builds an argv or envp array. Throws std::system_error if a string holds a NUL byte.
std::vector<char*> pointers_to(const std::vector<std::string>& strings);

// The meter, which measures a command's peak memory, reports on this descriptor.
inline constexpr int kMeterReport = 3;

// A program that links this file acts as the meter when started under this name.
const char* meter_name();

}  // namespace tspec

// Hands a report to another program, whose reading of it is the judge.
#pragma once

#include <string>
#include <string_view>

namespace tspec {

struct ToolResult {
  int exit_code = -1;
  std::string output;  // stdout and stderr
};

// Runs `command FILE` in a shell, where FILE holds `report`.
ToolResult run_on_report(const std::string& command, std::string_view report);

bool shell_succeeds(const std::string& command);

}  // namespace tspec

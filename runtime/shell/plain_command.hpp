// Recognises a command for which bash would do nothing but start one program.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tspec::bash {

// What bash would give to execve.
struct PlainCommand {
  std::string program;
  std::vector<std::string> arguments;
  std::vector<std::string> environment;
};

// Nothing if in any doubt.
std::optional<PlainCommand> as_plain_command(std::string_view script,
                                             const std::vector<std::string>& environment,
                                             const std::string& folder);

}  // namespace tspec::bash

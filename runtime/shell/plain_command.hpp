// Recognises a command for which bash would do nothing but start one program.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tspec::bash {

// A BASH_ENV with this ending only traces scripts, so a plain command still needs no shell.
inline constexpr const char* kTracerName = "/tspec-coverage.bash";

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

// Whether bash has a keyword or a built-in command of this name.
bool is_built_in(std::string_view name);

}  // namespace tspec::bash

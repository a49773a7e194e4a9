// An environment, as the NAME=value entries that exec takes.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tspec {

inline std::string_view variable_name(std::string_view entry) {
  return entry.substr(0, entry.find('='));
}

// Of this process; empty if it is unset.
std::string own_variable(const char* name);

// The environment that tspec started with, even after switch_environment().
std::vector<std::string> inherited_environment();
void switch_environment(char** entries);

void set_variable(std::vector<std::string>& environment, std::string_view name,
                  std::string_view value);
std::optional<std::string> find_variable(const std::vector<std::string>& environment,
                                         std::string_view name);

}  // namespace tspec

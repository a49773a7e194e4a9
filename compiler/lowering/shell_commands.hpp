// Finds the simple commands of a shell script that would do nothing.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tspec {

// A script has a kHole for each value. One that cannot be read with certainty has no findings.

// Whether it holds only blanks and comments.
bool has_no_command(std::string_view script);

// Whether it holds no more than those and redirections.
bool only_redirects(std::string_view script);

// For each command whose words are all values, the numbers of their holes.
std::vector<std::vector<std::size_t>> find_commands_of_values(std::string_view script);

// A last command that only changes the shell, which then ends.
struct LostEffect {
  std::string command;  // such as "`cd`"
  std::string_view fix;
};

std::optional<LostEffect> find_lost_effect(std::string_view script);

}  // namespace tspec

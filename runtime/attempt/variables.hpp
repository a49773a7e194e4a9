// Which of tspec's own environment variables are passed to commands.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tspec {

// The whole environment, except sharding variables, which would shard a nested test runner again.
std::vector<std::string> users_variables();

// What a test gets unless it asks for more: enough to find, instrument and start programs, and a
// fixed locale and time zone.
std::vector<std::string> default_variables(const std::string& root, const std::string& scratch);

// A cram file gets all the user's variables but these, such as HOME and GIT_DIR.
bool leads_to_users_files(std::string_view name);
void set_cram_variables(std::vector<std::string>& variables);

void prepend_to_path(std::vector<std::string>& variables, const std::string& folders);

// In a pattern, * stands for any text.
bool matches_variable(const std::string& pattern, std::string_view name);

}  // namespace tspec

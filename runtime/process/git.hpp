// Asks git about the checkout that holds a folder.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace tspec {

// As ask_helper() and output_of(), with git's arguments.
std::string ask_git(std::vector<std::string> arguments, const std::string& folder);
std::optional<std::string> output_of_git(std::vector<std::string> arguments,
                                         const std::string& folder);

// Nothing if there is no checkout or no git. Throws std::runtime_error, with git's message, if git
// refuses the checkout, as it does one of another user's.
std::optional<std::string> top_of_checkout(const std::string& folder);

}  // namespace tspec

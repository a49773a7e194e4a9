// Tells when an interpreter could not find its script, and exited as if the program had failed.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace tspec {

// The message for that, if `command` names both and `output` holds the interpreter's complaint.
std::optional<std::string> find_missing_script(std::string_view command, std::string_view output);

}  // namespace tspec

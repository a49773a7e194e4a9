#pragma once

#include <optional>
#include <string>

namespace tspec {

// The file that the kernel opens by itself to run this one: that of a #! line, or the dynamic
// linker. Empty if there is none, and nothing if it cannot be told.
std::optional<std::string> interpreter_of(const std::string& program);

}  // namespace tspec

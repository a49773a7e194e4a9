#pragma once

#include <string_view>

namespace tspec::bash {

// Whether the shell that runs this script has a `trap` command for the signal.
bool traps_signal(std::string_view script, int signal);

}  // namespace tspec::bash

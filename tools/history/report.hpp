// Reading a run back from its --json report.
#pragma once

#include <string>

#include "tools/history/run.hpp"

namespace tspec::history {

// Throws std::invalid_argument.
Run read_report(const std::string& json);

}  // namespace tspec::history

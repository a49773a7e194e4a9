// Carrying what can still be read out of a damaged history.
#pragma once

#include <string>

#include "tools/history/database.hpp"

namespace tspec::history {

// `fresh` has empty tables. The damaged file is not changed.
void salvage(const std::string& damaged_path, Database& fresh);

}  // namespace tspec::history

// Copies whatever is still readable from a corrupt history database into a new one.
#pragma once

#include <string>

#include "tools/history/database.hpp"

namespace tspec::history {

// `fresh` has empty tables. The damaged file is not changed.
void salvage(const std::string& damaged_path, Database& fresh);

}  // namespace tspec::history

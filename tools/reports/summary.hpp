// The lines that end a run on the console.
#pragma once

#include <string>

#include "runtime/results/result.hpp"

namespace tspec::reports {

// Scripts rely on its last line: "N passed, N failed, N skipped".
std::string render_summary(const RunResult& run, bool skips_fail, Palette palette);

}  // namespace tspec::reports

// The part of the HTML report that shows what each job slot ran, and when.
#pragma once

#include <string>

#include "runtime/results/result.hpp"

namespace tspec::reports {

// A bar links to "#tN", where N is the test's index in the run. Empty if nothing ran.
std::string render_timeline(const RunResult& run);

}  // namespace tspec::reports

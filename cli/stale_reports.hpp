// Keeps the report of an earlier run from being taken for that of a run that never started.
#pragma once

#include <string>
#include <vector>

namespace tspec {

// Empties the earlier reports that this command line names. It reads the words itself, because
// they may be ones that the parser refuses. Files that tspec did not write are left alone.
void empty_stale_reports(const std::vector<std::string>& words);

}  // namespace tspec

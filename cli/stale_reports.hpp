// Empties old reports, so that they are not mistaken for those of a run that failed to start.
#pragma once

#include <string>
#include <vector>

namespace tspec {

// Empties the earlier reports that this command line names. It reads the words itself, because
// they may be ones that the parser refuses. Files that tspec did not write are left alone.
void empty_stale_reports(const std::vector<std::string>& words);

}  // namespace tspec

// Implements `tspec history`.
#pragma once

#include "driver/workspace.hpp"
#include "tools/history/history.hpp"

namespace tspec {

// Reports flake rates, durations, and the FLAKY and QUARANTINE entries that can be removed.
std::string summarise_history(Workspace& workspace, const Selection& selection, bool shows_all);

// Throws UserError.
History::Imported import_report(History& history, const std::string& path);

}  // namespace tspec

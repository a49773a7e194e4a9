// tspec history
#pragma once

#include "driver/workspace.hpp"
#include "tools/history/history.hpp"

namespace tspec {

// Flake rates, durations and what has earned removal, as text.
std::string summarise_history(Workspace& workspace, const Selection& selection, bool shows_all);

// Throws Refusal.
History::Imported import_report(History& history, const std::string& path);

}  // namespace tspec

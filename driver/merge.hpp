// Implements `tspec merge`, which combines the reports of shards.
#pragma once

#include "base/diagnostics.hpp"
#include "driver/options.hpp"
#include "runtime/results/result.hpp"

namespace tspec {

// Each path is a file, a folder or a pattern. Both throw UserError.
void refuse_to_replace_an_input(const std::vector<std::string>& paths, const ReportPaths& outputs);
RunResult merge_files(const std::vector<std::string>& paths, const ReportPaths& outputs,
                      Notices& notices);

std::shared_ptr<const LineCoverage> joined_coverage(
    const std::vector<std::shared_ptr<const LineCoverage>>& parts);

}  // namespace tspec

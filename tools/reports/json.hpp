// A finished run as JSON for programs; docs/reports.md lists the fields.
#pragma once

#include <string>

#include "runtime/results/result.hpp"
#include "tools/reports/options.hpp"

namespace tspec {

std::string json_report(const RunResult& run, const ReportOptions& options);

}  // namespace tspec

// A finished run as TAP version 13.
#pragma once

#include <string>

#include "runtime/results/result.hpp"
#include "tools/reports/options.hpp"

namespace tspec {

std::string tap_report(const RunResult& run, const ReportOptions& options);

}  // namespace tspec

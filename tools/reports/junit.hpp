// A finished run as JUnit XML for CI services.
#pragma once

#include <string>

#include "runtime/results/result.hpp"
#include "tools/reports/options.hpp"

namespace tspec {

std::string junit_report(const RunResult& run, const ReportOptions& options);

}  // namespace tspec

// A finished run as JUnit XML for CI services.
#pragma once

#include <string>

#include "runtime/reports/options.hpp"
#include "runtime/results/result.hpp"

namespace tspec {

std::string junit_report(const RunResult& run, const ReportOptions& options);

}  // namespace tspec

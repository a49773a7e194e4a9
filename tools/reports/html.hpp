// A finished run as one web page that needs no other file.
#pragma once

#include <string>

#include "runtime/results/result.hpp"
#include "tools/reports/options.hpp"

namespace tspec {

std::string html_report(const RunResult& run, const ReportOptions& options);

}  // namespace tspec

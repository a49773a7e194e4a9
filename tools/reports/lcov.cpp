// The line coverage of a finished run as an LCOV tracefile.
#include <fmt/core.h>

#include "runtime/results/line_coverage.hpp"
#include "tools/reports/formats.hpp"

namespace tspec {

std::string lcov_report(const RunResult& run, const ReportOptions& /*options*/) {
  std::string text = "TN:tspec\n";
  if (!run.coverage) return text;
  for (const auto& [source, file] : run.coverage->files) {
    text += "SF:" + source + "\n";
    for (const auto& [line, count] : file.lines) text += fmt::format("DA:{},{}\n", line, count);
    text += fmt::format("LF:{}\nLH:{}\nend_of_record\n", file.lines.size(), file.reached());
  }
  return text;
}

}  // namespace tspec

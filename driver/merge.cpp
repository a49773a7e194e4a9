#include "driver/merge.hpp"

#include <algorithm>
#include <filesystem>

#include "base/files.hpp"
#include "base/ranges.hpp"
#include "driver/input.hpp"
#include "driver/options.hpp"
#include "tools/coverage/sum.hpp"
#include "tools/merging/merge.hpp"
#include "tools/reports/json_reader.hpp"
#include "tools/selection/discovery.hpp"

namespace tspec {
namespace {

namespace fs = std::filesystem;

Report read_report_file(const std::string& path) {
  return {path, read_json_report(path, read_file(path, kLargestReport))};
}

bool is_report_of_shard(const std::string& path) {
  try {
    return fs::is_regular_file(path) && read_report_file(path).run.shard;
  } catch (const std::invalid_argument&) {
    return false;
  }
}

// Null unless every report has it: that of some shards would pass for the whole.
std::shared_ptr<const LineCoverage> coverage_of_all(const std::vector<Report>& reports,
                                                    bool is_required) {
  for (const Report& report : reports) {
    if (!report.run.coverage && is_required)
      throw UserError(report.name + " is of a run without --coverage");
    if (!report.run.coverage) return nullptr;
  }
  return joined_coverage(mapped(reports, [](const Report& report) { return report.run.coverage; }));
}

}  // namespace

std::shared_ptr<const LineCoverage> joined_coverage(
    const std::vector<std::shared_ptr<const LineCoverage>>& parts) {
  const fs::path here = fs::current_path();
  return std::make_shared<LineCoverage>(
      coverage::sum_of(mapped(parts, [](const auto& part) { return part.get(); }),
                       find_project(here).value_or(here)));
}

RunResult merge_files(const std::vector<std::string>& paths, const ReportPaths& outputs,
                      Notices& notices) {
  std::vector<Report> reports;
  for (const std::string& path : find_reports(paths, {".json"})) {
    // A pattern or a folder may well take in what the last merge wrote.
    std::error_code absent;
    if (!outputs.json || !fs::equivalent(path, *outputs.json, absent))
      reports.push_back(read_report_file(path));
  }
  if (reports.empty()) throw UserError("the only report is the one that --json would write");
  std::ranges::sort(reports, {}, [](const Report& report) {
    return std::pair(report.run.shard ? report.run.shard->index : std::string::npos, report.name);
  });
  if (!reports[0].run.shard)
    notices.warn("these runs had no --shard, so a missing report would go unnoticed");
  auto coverage = coverage_of_all(reports, outputs.coverage.has_value());
  RunResult whole = merge_reports(reports);
  whole.coverage = std::move(coverage);
  return whole;
}

void refuse_to_replace_an_input(const std::vector<std::string>& paths, const ReportPaths& outputs) {
  // `tspec merge --json shard-*.json` is an easy mistake.
  for (const auto& output : {outputs.json, outputs.junit, outputs.html}) {
    if (output && is_report_of_shard(*output))
      throw UserError(*output + " is a shard's report, which the merged one would replace");
  }
  // Among shards' reports, another one is an earlier merge. Among whole runs' it may be a run.
  std::error_code absent;
  if (!outputs.json || !fs::is_regular_file(*outputs.json, absent)) return;
  const auto is_output = [&](const std::string& path) {
    return fs::equivalent(path, *outputs.json, absent);
  };
  std::vector<std::string> inputs;
  try {
    inputs = find_reports(paths, {".json"});
  } catch (const UserError&) {
    return;  // it is refused again, once stale reports are dealt with
  }
  if (std::ranges::any_of(inputs, is_output) && std::ranges::none_of(inputs, is_report_of_shard))
    throw UserError(*outputs.json + " is among the reports to merge; write the result elsewhere");
}

}  // namespace tspec

// tspec merge
#include "tools/merging/merge.hpp"

#include <algorithm>
#include <filesystem>

#include "base/files.hpp"
#include "cli/reports/presentation.hpp"
#include "cli/reports/report_inputs.hpp"
#include "tools/reports/wording.hpp"

namespace tspec {
namespace {

namespace fs = std::filesystem;

Report read_report_file(const std::string& path) {
  return read_json_report(path, read_file(path, kLargestReport));
}

bool is_report_of_shard(const std::string& path) {
  try {
    return fs::is_regular_file(path) && read_report_file(path).run.shard;
  } catch (const std::invalid_argument&) {
    return false;
  }
}

std::vector<Report> read_reports(const Options& options) {
  std::vector<Report> reports;
  for (const std::string& path : find_reports(options.paths, {".json"})) {
    // A pattern or a folder may well take in what the last merge wrote.
    std::error_code absent;
    if (!options.json || !fs::equivalent(path, *options.json, absent))
      reports.push_back(read_report_file(path));
  }
  if (reports.empty()) throw Refusal("the only report is the one that --json would write");
  std::ranges::sort(reports, {}, [](const Report& report) {
    return std::pair(report.run.shard ? report.run.shard->index : std::string::npos, report.name);
  });
  return reports;
}

// Among shards' reports, another one is an earlier merge. Among whole runs' it may be a run.
void refuse_to_replace_an_input(const Options& options) {
  std::error_code absent;
  if (!options.json || !fs::is_regular_file(*options.json, absent)) return;
  const auto is_output = [&](const std::string& path) {
    return fs::equivalent(path, *options.json, absent);
  };
  std::vector<std::string> inputs;
  try {
    inputs = find_reports(options.paths, {".json"});
  } catch (const Refusal&) {
    return;  // it is refused again, once stale reports are dealt with
  }
  if (std::ranges::any_of(inputs, is_output) && std::ranges::none_of(inputs, is_report_of_shard))
    throw Refusal(*options.json + " is among the reports to merge; write the result elsewhere");
}

}  // namespace

int merge_command(const Options& options) {
  // `tspec merge --json shard-*.json` is an easy mistake.
  for (const auto& output : {options.json, options.junit, options.html}) {
    if (output && is_report_of_shard(*output))
      throw Refusal(*output + " is a shard's report, which the merged one would replace");
  }
  refuse_to_replace_an_input(options);
  Presentation presentation(options);
  std::vector<Report> reports;
  try {
    reports = read_reports(options);
  } catch (const std::exception& error) {
    presentation.replace_stale_reports(error);
    throw;
  }
  if (!reports[0].run.shard)
    complain("warning", "these runs had no --shard, so a missing report would go unnoticed");
  const RunResult run = merge_reports(reports);

  std::map<std::string, std::string> again;
  for (Report& report : reports) again.merge(report.again);
  presentation.reporting = {[&](const TestIdentity& test) { return again[test.id]; }, true,
                            reports[0].metadata};
  presentation.console.run_started(run.tests.size(), 1);
  for (const TestResult& result : run.tests) {
    if (!options.verbose && !reports::has_failed(result)) continue;
    presentation.console.test_started(*result.test);
    presentation.console.test_finished(result);
  }
  // It is a shard that was interrupted, and not this command.
  const int code = presentation.finish(run, presentation.console);
  return code > kSignalled ? kTestFailed : code;
}

}  // namespace tspec

// Reports that were read and merged must be fit for every writer, and lose no failure on the way.
#include <algorithm>

#include "fuzz/harness.hpp"
#include "fuzz/readers.hpp"
#include "tools/merging/inventory.hpp"
#include "tools/merging/merge.hpp"
#include "tools/reports/console.hpp"
#include "tools/reports/formats.hpp"
#include "tools/reports/json_reader.hpp"

namespace tspec::fuzz {
namespace {

// The only way in which these readers may refuse.
void unless_refused(const std::function<void()>& read) {
  try {
    read();
  } catch (const std::invalid_argument&) {
    return;
  }
}

bool has_failure(const RunResult& run) {
  return std::ranges::any_of(run.tests, is_failure, &TestResult::status);
}

std::string on_console(const RunResult& run) {
  std::string text;
  Console console([&](std::string_view part) { text += part; },
                  {.verbose = run.tests.size() % 2 == 0});
  console.run_started(run.tests.size(), 1);
  for (const TestResult& result : run.tests) {
    console.test_started(result.test);
    console.test_finished(result);
  }
  console.run_finished(run);
  return text;
}

void write_everywhere(const RunResult& run, const ReportOptions& options) {
  for (const std::string& text :
       {on_console(run), tap_report(run, options), html_report(run, options),
        github_annotations(run, [](const std::string& file) { return file; })}) {
    require(text == visible(text), "a report holds no control character", text);
  }
  const std::string json = json_report(run, options);
  const RunResult again = read_json_report("again", json);
  require(std::ranges::equal(again.tests, run.tests, {}, &TestResult::status, &TestResult::status),
          "JSON keeps every verdict", json);
  require(read_inventory("again", junit_report(run, options)).size() >= run.tests.size(),
          "JUnit keeps every test");
}

}  // namespace

void read_for_merging(std::string_view input) {
  std::vector<Report> reports;
  for (const std::string_view text : split(input, "\f")) {
    unless_refused([&] { reports.push_back({"report", read_json_report("report", text)}); });
    unless_refused([&] {
      const Inventory inventory{"report", read_inventory("report", text)};
      compare_inventories(inventory, inventory, {});
      compare_inventories(inventory, {}, {"a*"});
    });
  }
  if (reports.empty()) return;
  const bool had_failure = std::ranges::any_of(reports, has_failure, &Report::run);
  const RunResult merged = merge_reports(reports);
  require(has_failure(merged) || !had_failure, "merging loses no failure");
  write_everywhere(merged, {true});
}

}  // namespace tspec::fuzz

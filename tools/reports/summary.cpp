// The lines that end a run on the console.
#include "tools/reports/failure.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "base/strings.hpp"
#include "base/visible.hpp"
#include "tools/reports/coverage_summary.hpp"
#include "tools/reports/wording.hpp"

namespace tspec::reports {
namespace {

constexpr std::size_t kListedReasons = 10;
constexpr std::size_t kListedTests = 20;

std::string skips_by_reason(const RunResult& run, Palette palette) {
  std::map<std::string, std::size_t> counts;
  for (const TestResult& result : run.tests) {
    if (result.status == Status::Skip) ++counts[main_reason(result)];
  }
  if (counts.empty()) return "";

  std::vector<std::pair<std::string, std::size_t>> reasons(counts.begin(), counts.end());
  std::sort(reasons.begin(), reasons.end(), [](const auto& a, const auto& b) {
    return a.second != b.second ? a.second > b.second : a.first < b.first;
  });

  std::string text = palette.paint(Colour::Yellow, "Skipped:") + "\n";
  std::size_t listed = 0;
  std::size_t unlisted_tests = 0;
  for (const auto& [reason, count] : reasons) {
    if (listed++ < kListedReasons) {
      text += fmt::format("  - {}: {}\n", counted(count, "test"), reason);
    } else {
      unlisted_tests += count;
    }
  }
  if (unlisted_tests > 0)
    text += fmt::format("  and {} for other reasons\n", counted(unlisted_tests, "test"));
  return text;
}

std::string listed_tests(const RunResult& run, std::string_view title,
                         bool (*belongs)(const TestResult&)) {
  std::string text;
  std::size_t count = 0;
  for (const TestResult& result : run.tests) {
    if (!belongs(result) || count++ >= kListedTests) continue;
    text += "  - " + visible_line(result.test.id);
    if (result.status == Status::Flaky) text += fmt::format(" ({})", attempts_text(result));
    if (result.status == Status::Suppressed && !result.remarks.empty())
      text += fmt::format(" ({})", remarks_text(result));
    text += "\n";
  }
  if (count == 0) return "";
  if (count > kListedTests) text += fmt::format("  and {} more\n", count - kListedTests);
  return fmt::format("{}\n{}", title, text);
}

std::string troubled_tests(const RunResult& run, Palette palette) {
  return listed_tests(
             run, palette.paint(Colour::Yellow, "Suppressed (failed, but not counted):"),
             [](const TestResult& result) { return result.status == Status::Suppressed; }) +
         listed_tests(run, palette.paint(Colour::Yellow, "Flaky:"),
                      [](const TestResult& result) { return result.status == Status::Flaky; }) +
         listed_tests(run, palette.paint(Colour::Red, "Failed:"),
                      [](const TestResult& result) { return result.fails_run(); });
}

Colour verdict_colour(const RunResult& run, const Tally& counts, bool skips_fail) {
  if (counts.failed > 0 || (skips_fail && counts.skipped > 0)) return Colour::Red;
  const bool is_complete = counts.cancelled == 0 && run.signal == 0;
  const bool is_clean = counts.flaky == 0 && counts.suppressed == 0;
  return is_complete && is_clean && counts.passed > 0 ? Colour::Green : Colour::Yellow;
}

}  // namespace

std::string render_summary(const RunResult& run, bool skips_fail, Palette palette) {
  const Tally counts = tally(run);
  std::string text = run.coverage ? render_coverage_summary(*run.coverage, palette) : "";
  text += skips_by_reason(run, palette) + troubled_tests(run, palette);
  const auto add_line = [&](Colour colour, std::string_view line) {
    text += palette.paint(colour, line) + "\n";
  };
  if (counts.cancelled > 0) {
    add_line(Colour::Yellow, fmt::format("{} cancelled {}", counted(counts.cancelled, "test"),
                                         cancellation_cause(run)));
  } else if (run.signal != 0) {
    add_line(Colour::Yellow, "Interrupted by " + signal_name(run.signal));
  }
  if (skips_fail && counts.skipped > 0) add_line(Colour::Red, "Skips fail this run (--no-skips)");
  if (counts.cached > 0)
    text += fmt::format("Cached: {} did not run again (--no-cache runs all)\n",
                        counted(counts.cached, "test"));
  text += fmt::format("Took {}\n", duration_text(run.seconds));
  add_line(verdict_colour(run, counts, skips_fail),
           fmt::format("{} passed, {} failed, {} skipped", counts.passed, counts.failed,
                       counts.skipped));
  return text;
}

}  // namespace tspec::reports

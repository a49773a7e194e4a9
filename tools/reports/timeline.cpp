// The part of the HTML report that shows what each job slot ran, and when.

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <vector>

#include "tools/reports/markup.hpp"
#include "tools/reports/wording.hpp"

namespace tspec::reports {
namespace {

constexpr double kWidth = 1000;
constexpr double kThinnestFailure = 2;
// With more attempts than this, passes are too thin to point at, and a slot's become one shape.
constexpr std::size_t kSeparateBars = 2000;

struct Bar {
  std::size_t test = 0;
  const AttemptResult* attempt = nullptr;
};

std::string render_slot(const RunResult& run, const std::vector<Bar>& bars, double scale,
                        bool is_crowded) {
  std::string merged;
  std::string passes;
  std::string others;  // drawn last, so that no pass covers them
  for (const auto& [test, attempt] : bars) {
    const TestResult& result = run.tests[test];
    const bool is_pass = attempt->status == Status::Pass;
    const double width = std::max(attempt->seconds * scale, is_pass ? 0 : kThinnestFailure);
    const double left = std::min(attempt->start * scale, kWidth - width);
    if (is_pass && is_crowded) {
      merged += fmt::format("M{:.3f} 0h{:.3f}v1H{:.3f}z", left, width, left);
      continue;
    }
    const char* const trouble = result.fails_run() ? "red" : "yellow";
    (is_pass ? passes : others) += fmt::format(
        R"(<a href="#t{}"><rect class="{}" x="{:.2f}" width="{:.2f}" height="1"><title>{}: {}, {}</title></rect></a>)",
        test, is_pass ? "green" : trouble, left, width, as_html(result.test.id),
        status_name(attempt->status), duration_text(attempt->seconds));
  }
  return fmt::format(
      R"(<svg viewBox="0 0 {} 1" preserveAspectRatio="none"><path class="green" d="{}"/>{}{}</svg>)",
      kWidth, merged, passes, others);
}

}  // namespace

std::string render_timeline(const RunResult& run) {
  std::map<std::size_t, std::vector<Bar>> slots;
  std::size_t bars = 0;
  double end = std::max(run.seconds, 0.001);
  for (std::size_t test = 0; test < run.tests.size(); ++test) {
    for (const AttemptResult& attempt : run.tests[test].attempts) {
      if (attempt.status == Status::Skip) continue;
      slots[attempt.slot].push_back({test, &attempt});
      end = std::max(end, attempt.start + attempt.seconds);
      ++bars;
    }
  }
  if (slots.empty()) return "";

  std::string html = R"(<details open><summary class="dim">Timeline</summary><div id="timeline">)";
  for (const auto& [slot, in_slot] : slots) {
    html += fmt::format("<span>slot {}</span>{}\n", slot,
                        render_slot(run, in_slot, kWidth / end, bars > kSeparateBars));
  }
  return html +
         fmt::format(
             R"(<div class="axis"><span>0</span><span>{}</span><span>{}</span></div></div></details>)",
             duration_text(end / 2), duration_text(end));
}

}  // namespace tspec::reports

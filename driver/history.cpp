#include "driver/history.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/files.hpp"
#include "base/visible.hpp"
#include "driver/run_planner.hpp"
#include "tools/reports/json_reader.hpp"
#include "tools/reports/wording.hpp"

namespace tspec {
namespace {

constexpr std::size_t kListed = 15;
// Thirty passes in a row leave under a 5% chance that a test still fails one time in ten.
constexpr std::size_t kCleanRunsToEarnRemoval = 30;

struct Entry {
  double rank;
  std::string line;
};

std::string section(std::string_view title, std::vector<Entry> entries, bool shows_all) {
  if (entries.empty()) return "";
  std::ranges::sort(entries, [](const Entry& a, const Entry& b) {
    return a.rank != b.rank ? a.rank > b.rank : a.line < b.line;
  });
  std::string text = fmt::format("\n{}\n", title);
  const std::size_t shown = shows_all ? entries.size() : std::min(entries.size(), kListed);
  for (std::size_t i = 0; i < shown; ++i) text += "  " + entries[i].line + "\n";
  return shown == entries.size()
             ? text
             : text + fmt::format("  and {} more, which -v shows\n", entries.size() - shown);
}

double median(std::span<const double> values) {
  std::vector<double> sorted(values.begin(), values.end());
  std::ranges::sort(sorted);
  return (sorted[sorted.size() / 2] + sorted[(sorted.size() - 1) / 2]) / 2;
}

// One failing stretch between passes is a bug that was mended; more changes than that are flakes.
std::optional<Entry> flakiness(const Record& record) {
  const std::size_t flakes = record.flaky + (record.flips > 2 ? record.failed : 0);
  if (flakes == 0) return std::nullopt;
  const double rate = static_cast<double>(flakes) / static_cast<double>(record.runs);
  return Entry{
      rate, fmt::format("{:5.1f}%  {} of {} runs  {}", 100 * rate, flakes, record.runs, record.id)};
}

// The latest five runs against the twenty before them.
std::optional<Entry> duration(const Record& record) {
  constexpr std::size_t kRecent = 5;
  constexpr std::size_t kEarlier = 20;
  const std::span<const double> all = record.seconds;
  if (all.empty()) return std::nullopt;
  const double now = median(all.last(std::min(all.size(), kRecent)));
  std::string trend;
  if (all.size() >= 2 * kRecent) {
    const auto earlier = all.first(all.size() - kRecent);
    const double before = median(earlier.last(std::min(earlier.size(), kEarlier)));
    if (before > 0) trend = fmt::format("{:+.0f}%", 100 * (now / before - 1));
  }
  return Entry{now, fmt::format("{:>9}  {:>6}  {}", reports::duration_text(now), trend, record.id)};
}

// An annotation or entry has earned its removal only if every test under it has.
class Removals {
 public:
  void add(std::string_view what, Span span, const Record* record) {
    Candidate& candidate = candidates_.try_emplace(span.location(), Candidate{what}).first->second;
    candidate.clean_runs = std::min(candidate.clean_runs, record ? record->clean_streak : 0);
  }

  std::vector<Entry> earned() const {
    std::vector<Entry> entries;
    for (const auto& [place, candidate] : candidates_) {
      if (candidate.clean_runs < kCleanRunsToEarnRemoval) continue;
      entries.push_back({0, fmt::format("{} at {}: {} clean runs in a row", candidate.what,
                                        visible_line(place), candidate.clean_runs)});
    }
    return entries;
  }

 private:
  struct Candidate {
    std::string_view what;
    std::size_t clean_runs = std::numeric_limits<std::size_t>::max();
  };
  std::map<std::string, Candidate> candidates_;
};

}  // namespace

History::Imported import_report(History& history, const std::string& path) {
  const RunResult run = read_json_report(path, read_file(path, kLargestReport));
  try {
    return history.import_run(run);
  } catch (const std::invalid_argument& error) {
    throw UserError(fmt::format("{}: {}", path, error.what()));
  }
}

std::string summarise_history(Workspace& workspace, const Selection& selection, bool shows_all) {
  const std::vector<Record> records = open_history(workspace).records();
  std::map<std::string_view, const Record*> by_id;
  for (const Record& record : records) by_id[record.id] = &record;
  const std::vector<const Test*> chosen = workspace.select(selection);
  const std::set selected(chosen.begin(), chosen.end());
  // An annotation's other tests count towards its removal, selected or not.
  const Plan plan = workspace.compile_all();
  std::vector<Entry> flaky;
  std::vector<Entry> durations;
  Removals removals;
  std::size_t recorded = 0;
  for (const Test* test : plan.tests) {
    const auto found = by_id.find(visible(test->identity.id));
    const Record* record = found == by_id.end() ? nullptr : found->second;
    const Traits& traits = *test->traits;
    if (const auto& note = traits.flaky ? traits.flaky : traits.expired)
      removals.add("FLAKY", note->span, record);
    if (const PolicyEntry* entry = find_entry(workspace.policy().quarantined, test->identity))
      removals.add("QUARANTINE", entry->span, record);
    if (!record || !selected.contains(test)) continue;
    ++recorded;
    if (auto entry = flakiness(*record)) flaky.push_back(std::move(*entry));
    if (auto entry = duration(*record)) durations.push_back(std::move(*entry));
  }
  return fmt::format("The history has {} of {}.\n", recorded, counted(selected.size(), "test")) +
         section("Flake rates:", std::move(flaky), shows_all) +
         section("Slowest, with the change in the last five runs:", std::move(durations),
                 shows_all) +
         section("Earned removal:", removals.earned(), shows_all);
}

}  // namespace tspec

#include "tools/mutation/test_order.hpp"

#include <algorithm>
#include <cmath>

#include "base/ranges.hpp"
#include "base/visible.hpp"

namespace tspec::mutation {
namespace {

constexpr std::size_t kNeighbours = 12;
constexpr std::size_t kKillsPerSample = 20;
// For one kill. Controls serve all later kills too, so they are preferred to repeats.
constexpr std::size_t kControlsOfAnyTest = 5;
constexpr double kSecondsForControls = 0.3;

std::size_t count_in(const std::map<std::string, std::size_t>& counts, const std::string& key) {
  const auto found = counts.find(key);
  return found == counts.end() ? 0 : found->second;
}

}  // namespace

TestOrder::TestOrder(const Setup& setup, const Results& results, const Reply& clean)
    : setup_(setup),
      results_(results),
      seconds_(clean.seconds),
      build_seconds_(clean.build_seconds),
      kills_in_file_(setup.sources.size()),
      passes_(setup.plan.tests.size(), 1) {
  for (const Test* test : setup.plan.tests) ids_.push_back(visible(test->identity.id));
}

std::vector<CandidateTest> TestOrder::of(std::size_t source, std::size_t mutant) const {
  const Source& subject = setup_.sources[source];
  const std::set<std::string>& unreliable = results_.files.at(subject.path()).unreliable;
  // The test that killed a mutant nearby probably runs this line too.
  std::map<std::string, std::size_t> nearness;
  for (std::size_t distance = 1; distance <= kNeighbours; ++distance) {
    for (const std::size_t other : {mutant - distance, mutant + distance}) {
      const Verdict* verdict =
          other < subject.mutants.size() ? results_.verdict_of(subject.mutants[other]) : nullptr;
      if (verdict) nearness[verdict->test] += kNeighbours * kNeighbours / distance;
    }
  }
  std::vector<std::pair<double, std::size_t>> ranked;
  double total = build_seconds_;
  for (const std::size_t test : subject.tests) {
    if (!seconds_.contains(test) || unreliable.contains(ids_[test])) continue;
    const double seconds = seconds_.at(test);
    const std::size_t promise = 1 + count_in(nearness, ids_[test]) +
                                std::min(count_in(kills_in_file_[source], ids_[test]), kNeighbours);
    // Differences of some milliseconds are noise, and would only make the order vary.
    ranked.emplace_back((std::floor(seconds * 10) + 1) / static_cast<double>(promise), test);
    total += seconds;
  }
  std::ranges::sort(ranked);
  return mapped(ranked, [&](auto& r) { return trust(r.second, seconds_.at(r.second) / total); });
}

CandidateTest TestOrder::trust(std::size_t test, double share_of_time) const {
  const auto affordable = static_cast<std::size_t>(
      std::min<double>(kSecondsForControls / seconds_.at(test), kPassesForTwoFailures));
  Confirmation needed = confirmation_after(passes_[test], std::max(kControlsOfAnyTest, affordable));
  const bool has_varied = flaky_with_mutant_.contains(test);
  if (has_varied) needed.repeats = std::max<std::size_t>(needed.repeats, 2);
  // Something outside may fail for a while. A test that takes much of the time gets only a sample.
  if (has_varied || share_of_time <= 0.25 || count_in(kills_, ids_[test]) % kKillsPerSample == 0)
    needed.controls = std::max<std::size_t>(needed.controls, 1);
  return {test, needed};
}

void TestOrder::note_kill(std::size_t source, const std::string& test) {
  ++kills_[test];
  ++kills_in_file_[source][test];
}

bool TestOrder::is_flaky(const std::string& test) const {
  return std::ranges::any_of(flaky_with_mutant_,
                             [&](std::size_t other) { return ids_[other] == test; });
}

}  // namespace tspec::mutation

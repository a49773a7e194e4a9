// Compares the strategies on pipelines that really ran both.
#include <numeric>
#include <set>

#include "tools/allocation/comparison.hpp"
#include "tools/allocation/model.hpp"
#include "tools/allocation/runs.hpp"

namespace tspec::alloc {
namespace {

bool has_all_events(const Side& side) {
  return std::ranges::none_of(side.jobs, [](const auto& job) { return job.second.events.empty(); });
}

// The slowest shard is that of the last tries; runner time is that of all.
Timing timing_of(const Side& side, bool uses_events) {
  Timing timing;
  for (const auto& [name, job] : side.jobs) {
    std::vector<double> tries = uses_events ? std::vector<double>{} : job.test_seconds();
    for (const Observation* event : uses_events ? job.events : Job::List{})
      tries.push_back(event->seconds);
    timing.slowest = std::max(timing.slowest, tries.back());
    timing.runner += std::accumulate(tries.begin(), tries.end(), 0.0);
  }
  return timing;
}

// Each as often as there are jobs that have it.
std::multiset<std::string_view> units_of(const Side& side, bool only_cached) {
  std::multiset<std::string_view> all;
  for (const auto& [name, job] : side.jobs) {
    std::set<std::string_view> own;
    for (const Observation* unit : job.units) {
      if (!only_cached || unit->outcome == ObservedStatus::Cached) own.insert(unit->name);
    }
    all.merge(own);
  }
  return all;
}

// Every run counts here, so that a strategy cannot look better by failing when it is slow.
class Reliability {
 public:
  void add(const Side& side) {
    bool was_retried = false;
    for (const auto& [name, job] : side.jobs) {
      was_retried |= job.was_retried();
      for (const Observation* event : job.events) {
        if (event->queue_seconds) queues_.push_back(*event->queue_seconds);
      }
    }
    ++runs_;
    retried_ += was_retried ? 1 : 0;
    clean_ += !was_retried && side.ended_well() ? 1 : 0;
  }

  void add_to(Figures& figures) const {
    figures["clean_success_rate"] = clean_ / runs_;
    figures["retry_rate"] = retried_ / runs_;
    if (queues_.empty()) return;
    figures["queue_median_seconds"] = quantile_of(queues_, 50);
    figures["queue_p90_seconds"] = quantile_of(queues_, 90);
  }

 private:
  double runs_ = 0;
  double clean_ = 0;
  double retried_ = 0;
  std::vector<double> queues_;
};

}  // namespace

Comparison compare_live(const Observations& observations) {
  std::vector<Trial> trials;
  Reliability of_legacy;
  Reliability of_balanced;
  std::size_t paired = 0;
  std::size_t mismatched = 0;
  for (const auto& [name, run] : runs_of(observations)) {
    // Sessions that state no strategy are from before there was a choice.
    const auto first = run.find(run.contains("legacy") ? "legacy" : "");
    if (first == run.end() || !run.contains("balanced")) continue;
    const Side& legacy = first->second;
    const Side& balanced = run.at("balanced");
    ++paired;
    of_legacy.add(legacy);
    of_balanced.add(balanced);
    if (!legacy.ended_well() || !balanced.ended_well()) continue;
    if (units_of(legacy, false) != units_of(balanced, false)) {
      ++mismatched;
    } else if (units_of(legacy, true) == units_of(balanced, true)) {
      const bool uses_events = has_all_events(legacy) && has_all_events(balanced);
      trials.push_back({timing_of(legacy, uses_events), timing_of(balanced, uses_events)});
    }
  }
  if (paired == 0) {
    throw BadData(
        "no run has both strategies; ingest the JSON reports of a pipeline's shards and of its "
        "--shadow shards with one --run");
  }
  Comparison comparison = compare("live", trials);
  comparison.left_out = paired - trials.size();
  comparison.mismatched = mismatched;
  of_legacy.add_to(comparison.whole.legacy);
  of_balanced.add_to(comparison.whole.balanced);
  return comparison;
}

}  // namespace tspec::alloc

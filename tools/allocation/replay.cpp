#include "tools/allocation/replay.hpp"

#include <cmath>
#include <numeric>

#include "tools/allocation/runs.hpp"

namespace tspec::alloc {
namespace {

class Means {
 public:
  // Nothing for a unit that gave no duration.
  void add(const std::string& name, std::optional<double> seconds) {
    auto& [total, count] = sums_[name];
    total += seconds.value_or(0);
    count += seconds ? 1 : 0;
  }

  Model::Times times() const {
    Model::Times times;
    for (const auto& [name, sum] : sums_)
      times[name] = std::llround(sum.first / std::max(sum.second, 1.0) * kSecond);
    return times;
  }

 private:
  std::map<std::string, std::pair<double, double>> sums_;
};

bool is_newer(const Run& run, Moment moment) {
  for (const auto& side : run) {
    for (const auto& [name, job] : side.second.jobs) {
      if (!job.units.empty() && job.units[0]->at <= moment) return false;
    }
  }
  return true;
}

Measured measure(const Run& run) {
  Means units;
  Means setups;
  Measured measured;
  for (const auto& [strategy, side] : run) {
    if (!side.ended_well()) continue;
    if (side.jobs.size() > 1) measured.shards = std::min(side.jobs.size(), kMostShards);
    for (const auto& [name, job] : side.jobs) {
      for (const Observation* unit : job.units) {
        units.add(unit->name, unit->outcome == ObservedStatus::Pass ? std::optional(unit->seconds)
                                                                    : std::nullopt);
      }
      for (const Observation* setup : job.setups) {
        if (setup->outcome == ObservedStatus::Pass) setups.add(setup->name, setup->seconds);
      }
    }
  }
  measured.units = units.times();
  measured.setups = setups.times();
  return measured;
}

}  // namespace

Measured Holdout::average() const {
  const auto mean_of = [&](Model::Times Measured::* part) {
    Means means;
    for (const Measured& run : runs) {
      for (const auto& [name, time] : run.*part)
        means.add(name, time > 0 ? std::optional(seconds_of(time)) : std::nullopt);
    }
    return means.times();
  };
  return {mean_of(&Measured::units), mean_of(&Measured::setups)};
}

Holdout holdout_of(const Observations& observations, const Model& model) {
  Holdout holdout;
  for (const auto& [name, run] : runs_of(observations)) {
    if (!is_newer(run, model.fitted_until)) continue;
    Measured measured = measure(run);
    if (std::ranges::any_of(measured.units, [](const auto& unit) { return unit.second > 0; })) {
      holdout.runs.push_back(std::move(measured));
    } else {
      ++holdout.left_out;
    }
  }
  return holdout;
}

Trial replay(const Workload& workload, Estimator& estimator, const Size& size,
             const Measured& measured) {
  const Costs expected = estimator.costs_of(workload);
  Costs actual = expected;
  const auto correct = [](Micros& time, const Model::Times& times, const std::string& name) {
    if (const auto found = times.find(name); found != times.end()) time = found->second;
  };
  for (std::size_t i = 0; i < actual.items.size(); ++i)
    correct(actual.items[i], measured.units, workload.items[i].id);
  for (std::size_t i = 0; i < actual.setups.size(); ++i)
    correct(actual.setups[i], measured.setups, workload.setups[i]);

  const Planner planner(workload, expected);
  const std::size_t count = planner.count_for(size);
  const auto timing_of = [&](Strategy strategy) -> Timing {
    const std::vector<Micros> times = shard_times(workload, actual, planner.plan(strategy, count));
    return {seconds_of(std::ranges::max(times)),
            seconds_of(std::reduce(times.begin(), times.end()))};
  };
  return {timing_of(Strategy::Legacy), timing_of(Strategy::Balanced)};
}

}  // namespace tspec::alloc

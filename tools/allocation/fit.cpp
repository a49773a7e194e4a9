// Fits a model: a quantile of each unit's passes, in which older ones weigh less.
#include <fmt/core.h>

#include <cmath>

#include "base/time.hpp"
#include "tools/allocation/model.hpp"
#include "tools/allocation/runs.hpp"

namespace tspec::alloc {
namespace {

using Of = Observation::Of;

// So few passes seldom include a slow one.
constexpr std::size_t kEnoughPasses = 3;
constexpr double kSparseMargin = 1.1;

struct Sample {
  double seconds;
  Moment at;

  auto operator<=>(const Sample&) const = default;
};

using Samples = std::vector<Sample>;

Micros estimate(Samples samples, const Fitting& fitting) {
  if (samples.empty()) return 0;
  std::ranges::sort(samples);
  // Only the ratios of weights matter, and counted from here they cannot all round to zero.
  const Moment newest = std::ranges::max(samples, {}, &Sample::at).at;
  std::vector<double> cumulative;
  double total = 0;
  for (const Sample& sample : samples) {
    const auto age = static_cast<double>(newest - sample.at);
    cumulative.push_back(total += std::exp2(-age / static_cast<double>(fitting.half_life)));
  }
  const auto reached = std::ranges::lower_bound(cumulative, total * fitting.quantile);
  const double margin = samples.size() < kEnoughPasses ? kSparseMargin : 1;
  const double seconds = samples[reached - cumulative.begin()].seconds * margin;
  return std::llround(std::min(seconds, kMostSeconds) * kSecond);
}

// What a job that passed at its first try spent waiting for a runner, and around its tests.
void fit_jobs(const Observations& observations, auto is_fitted, Model& model) {
  Samples overheads;
  Samples queues;
  for (const auto& run : runs_of(observations)) {
    for (const auto& side : run.second) {
      for (const auto& [name, job] : side.second.jobs) {
        if (job.events.size() != 1 || job.reports.size() > 1 || !job.ended_well()) continue;
        const Observation& event = *job.events[0];
        if (!is_fitted(event)) continue;
        overheads.push_back({std::max(event.seconds - job.test_seconds()[0], 0.0), event.at});
        if (event.queue_seconds) queues.push_back({*event.queue_seconds, event.at});
      }
    }
  }
  model.overhead = estimate(std::move(overheads), model.fitting);
  model.queue = estimate(std::move(queues), model.fitting);
}

void count_outcome(ObservedStatus outcome, Model::Reliability& counts) {
  using enum ObservedStatus;
  counts.passed += outcome == Pass ? 1 : 0;
  counts.failed += outcome == Fail || outcome == Flaky || outcome == Suppressed ? 1 : 0;
  counts.cancelled += outcome == Cancelled ? 1 : 0;
}

}  // namespace

Model fit(const Observations& observations, const Fitting& fitting) {
  const auto newest = std::find_if(observations.rbegin(), observations.rend(),
                                   [](const Observation& one) { return one.of == Of::Unit; });
  if (newest == observations.rend()) throw BadData("there is no observation of a unit");
  Model model{.fitted_until = newest->at - fitting.holdout, .fitting = fitting};
  const auto is_fitted = [&](const Observation& one) {
    return one.at >= newest->at - fitting.window && one.at <= model.fitted_until;
  };

  std::map<std::string, Samples> units;
  std::map<std::string, Samples> setups;
  for (const Observation& one : observations) {
    const bool is_pass = one.outcome == ObservedStatus::Pass;
    if (one.of == Of::Unit && is_pass && one.at > model.fitted_until) ++model.held_out;
    if (!is_fitted(one)) continue;
    if (one.of == Of::Setup && is_pass) setups[one.name].push_back({one.seconds, one.at});
    if (one.of != Of::Unit) continue;
    count_outcome(one.outcome, model.reliability[one.name]);
    if (is_pass) units[one.name].push_back({one.seconds, one.at});
    model.durations += is_pass ? 1 : 0;
  }
  if (model.durations == 0) {
    throw BadData(model.held_out == 0
                      ? "no unit passed within the window, and only a pass is a duration"
                      : fmt::format("every pass in the window is newer than {}, and so is held "
                                    "out; `--holdout 0d` fits them all",
                                    format_time(model.fitted_until)));
  }
  std::erase_if(model.reliability, [](const auto& entry) {
    return entry.second.failed + entry.second.cancelled == 0;
  });
  // A unit that was only ever skipped weighs nothing. One that has failed is as good as unseen.
  for (const Observation& one : observations) {
    if (one.of == Of::Unit && one.outcome == ObservedStatus::Skip && is_fitted(one) &&
        !model.reliability.contains(one.name))
      units.try_emplace(one.name);
  }
  for (auto& [name, samples] : units) model.units[name] = estimate(std::move(samples), fitting);
  for (auto& [name, samples] : setups) model.setups[name] = estimate(std::move(samples), fitting);
  fit_jobs(observations, is_fitted, model);
  return model;
}

}  // namespace tspec::alloc

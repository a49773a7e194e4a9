// How long units and set-ups are expected to take: fitted to observations, and kept in a file.
#pragma once

#include <algorithm>
#include <map>

#include "tools/allocation/observation.hpp"
#include "tools/allocation/workload.hpp"

namespace tspec::alloc {

inline constexpr std::string_view kModelKind = "tspec-model";

// Times are in seconds, counted back from the newest observation of a unit.
struct Fitting {
  Moment half_life = 30 * kDay;
  Moment window = 90 * kDay;
  Moment holdout = 14 * kDay;
  double quantile = 0.9;
};

struct Model {
  using Times = std::map<std::string, Micros, std::less<>>;

  struct Reliability {
    std::size_t passed = 0;
    std::size_t failed = 0;
    std::size_t cancelled = 0;
  };

  Times units;
  Times setups;
  Micros overhead = 0;      // of a job, around its tests
  Moment fitted_until = 0;  // newer observations are the holdout set

  // Informational: these are written to the file, and never read back.
  Fitting fitting;
  Micros queue = 0;
  std::size_t durations = 0;
  std::size_t held_out = 0;
  std::map<std::string, Reliability> reliability;  // of units that did not always pass
};

// The observations must be sorted. Throws BadData if none is left to fit.
Model fit(const Observations& observations, const Fitting& fitting);

Model read_model(std::string_view text);
std::string model_text(const Model& model);

// Estimates durations, also of units that the model lacks. With an empty model, each takes 1 s.
class Estimator {
 public:
  explicit Estimator(const Model& model) : model_(model) {}

  Costs costs_of(const Workload& workload);

 private:
  Micros unit_time(std::string_view id);

  const Model& model_;
  std::map<std::string, std::optional<Micros>, std::less<>> families_;
};

// The nearest-rank percentile. `values` must not be empty.
template <typename Number>
Number quantile_of(std::vector<Number> values, std::size_t percent) {
  std::ranges::sort(values);
  return values[(values.size() * percent + 99) / 100 - 1];
}

}  // namespace tspec::alloc

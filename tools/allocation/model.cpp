#include "tools/allocation/model.hpp"

#include <fmt/core.h>

#include <cmath>
#include <numeric>

#include "base/strings.hpp"
#include "base/time.hpp"

namespace tspec::alloc {
namespace {

constexpr std::size_t kLongestFamily = 500;
constexpr std::size_t kMostModelled = 5'000'000;  // so that their times can be added up

Micros read_time(const Json& value) { return std::llround(value.seconds() * kSecond); }

Model::Times read_times(const Json& object) {
  Model::Times times;
  for (const Json& member : object.members())
    times.emplace_hint(times.end(), member.name(), read_time(member));
  return times;
}

// An entry on each line, so that a new model makes a readable diff.
template <typename Map>
std::string object_text(const Map& entries, auto show) {
  const auto lines = mapped(entries, [&](const auto& entry) {
    return fmt::format("\n    {}: {}", json_text(entry.first), show(entry.second));
  });
  return "{" + join(lines, ",") + (lines.empty() ? "}" : "\n  }");
}

// What to expect of a newcomer among those that start with `prefix`. The mean counts where a few
// take most of the time.
std::optional<Micros> cautious_guess(const Model::Times& times, std::string_view prefix) {
  std::vector<Micros> known;
  for (auto entry = times.lower_bound(prefix);
       entry != times.end() && entry->first.starts_with(prefix); ++entry) {
    if (entry->second > 0) known.push_back(entry->second);
  }
  if (known.empty()) return std::nullopt;
  const Micros mean = std::reduce(known.begin(), known.end()) / std::ssize(known);
  return std::max(mean, quantile_of(std::move(known), 75));
}

}  // namespace

Model read_model(std::string_view text) {
  Model model;
  read_stored(text, kModelKind, [&](const Json& document) {
    model = {.units = read_times(document["units"]),
             .setups = read_times(document["setups"]),
             .overhead = read_time(document["overhead_seconds"]),
             .fitted_until = read_moment(document["fitted_until"])};
  });
  if (std::max(model.units.size(), model.setups.size()) > kMostModelled)
    throw BadData("it has more than five million units");
  return model;
}

std::string model_text(const Model& model) {
  const auto days = [](Moment time) { return static_cast<double>(time) / kDay; };
  const auto counts = [](const Model::Reliability& unit) {
    return fmt::format(R"({{"passed": {}, "failed": {}, "cancelled": {}}})", unit.passed,
                       unit.failed, unit.cancelled);
  };
  const Fitting& fitting = model.fitting;
  return stored_head(kModelKind) +
         fmt::format(R"(  "fitted_until": "{}",
  "fit": {{"quantile": {}, "half_life_days": {}, "window_days": {}, "holdout_days": {}}},
  "durations": {},
  "held_out": {},
  "overhead_seconds": {},
  "queue_seconds": {},
  "setups": {},
  "units": {},
  "reliability": {}
}}
)",
                     format_time(model.fitted_until), fitting.quantile, days(fitting.half_life),
                     days(fitting.window), days(fitting.holdout), model.durations, model.held_out,
                     seconds_of(model.overhead), seconds_of(model.queue),
                     object_text(model.setups, seconds_of), object_text(model.units, seconds_of),
                     object_text(model.reliability, counts));
}

// An unseen unit is judged by its nearest known family: the other rows of its test, then its class,
// file or suite, then its folders, then all.
Micros Estimator::unit_time(std::string_view id) {
  if (const auto known = model_.units.find(id); known != model_.units.end()) return known->second;
  for (std::size_t size = std::min(std::min(id.find('['), kLongestFamily) + 1, id.size());;
       --size) {
    if (size > 0 && !contains("[/:.", id.substr(size - 1, 1))) continue;
    const std::string_view prefix = id.substr(0, size);
    auto family = families_.find(prefix);
    if (family == families_.end())
      family = families_.emplace(prefix, cautious_guess(model_.units, prefix)).first;
    if (family->second || size == 0) return family->second.value_or(kSecond);
  }
}

Costs Estimator::costs_of(const Workload& workload) {
  Costs costs{.overhead = model_.overhead};
  for (const Item& item : workload.items)
    costs.items.push_back(item.is_skipped ? 0 : unit_time(item.id));
  const Micros unseen = cautious_guess(model_.setups, "").value_or(unit_time(""));
  for (const std::string& name : workload.setups) {
    const auto known = model_.setups.find(name);
    costs.setups.push_back(known == model_.setups.end() ? unseen : known->second);
  }
  return costs;
}

}  // namespace tspec::alloc

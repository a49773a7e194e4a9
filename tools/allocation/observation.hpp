// One measurement from CI: of a unit, a set-up, one run of tspec, or a whole job.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tools/allocation/json.hpp"

namespace tspec::alloc {

using Moment = std::int64_t;  // Unix time
inline constexpr Moment kDay = 86'400;

Moment read_moment(const Json& value);

// Only a Pass gives a usable duration. A flaky test failed and then passed; a suppressed one failed
// without failing its run.
enum class ObservedStatus { Pass, Fail, Cancelled, Skip, Cached, Flaky, Suppressed };

// Parses a status name of tspec, Datadog, GitLab or GitHub.
std::optional<ObservedStatus> parse_outcome(std::string_view word);
ObservedStatus read_outcome(const Json& value);

// Throws BadData unless it is "legacy", "balanced" or empty.
std::string checked_strategy(const std::string& name);

struct Observation {
  enum class Of { Unit, Setup, Report, Job };

  Moment at = 0;
  std::string run;  // a pipeline
  std::string job;  // "tspec 2/4"; may be empty
  Of of = Of::Unit;
  std::string name;      // of the unit or set-up; a report's id
  std::string strategy;  // may be empty
  ObservedStatus outcome = ObservedStatus::Pass;
  double seconds = 0;
  std::optional<double> queue_seconds;  // of a job
  bool was_retried = false;

  auto operator<=>(const Observation&) const = default;
};

using Observations = std::vector<Observation>;

// Sorts oldest first and removes duplicates, so that reading a file twice changes nothing.
void put_in_order(Observations& observations);

bool is_observation(const Json& document);
Observation read_observation(const Json& document);
std::string observations_text(const Observations& observations);

}  // namespace tspec::alloc

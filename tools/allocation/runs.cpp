#include "tools/allocation/runs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/strings.hpp"
#include "runtime/plan/quantity.hpp"

namespace tspec::alloc {
namespace {

bool is_bad(ObservedStatus outcome) {
  return outcome == ObservedStatus::Fail || outcome == ObservedStatus::Cancelled;
}

}  // namespace

bool Job::ended_well() const {
  if (!events.empty() && is_bad(events.back()->outcome)) return false;
  if (!reports.empty()) return !is_bad(reports.back()->outcome);
  std::map<std::string_view, ObservedStatus> last;
  for (const Observation* unit : units) last[unit->name] = unit->outcome;
  return std::ranges::none_of(last, [](const auto& entry) { return is_bad(entry.second); });
}

bool Job::was_retried() const {
  if (reports.size() > 1 || events.size() > 1) return true;
  std::set<std::string_view> failed;
  return std::ranges::any_of(units, [&](const Observation* unit) {
    if (unit->was_retried || unit->outcome == ObservedStatus::Flaky || failed.contains(unit->name))
      return true;
    if (is_bad(unit->outcome)) failed.insert(unit->name);
    return false;
  });
}

std::vector<double> Job::test_seconds() const {
  if (!reports.empty()) return mapped(reports, &Observation::seconds);
  double total = 0;
  for (const List* list : {&units, &setups}) {
    for (const Observation* one : *list)
      total += one->outcome == ObservedStatus::Skip ? 0 : one->seconds;
  }
  return {total};
}

bool Side::ended_well() const {
  std::map<std::pair<std::string_view, std::int64_t>, std::int64_t> shards_seen;
  for (const auto& [name, job] : jobs) {
    if (!job.ended_well()) return false;
    const std::size_t last_word = name.rfind(' ') + 1;
    const auto parts = split(std::string_view(name).substr(last_word), "/");
    const auto count = parts.size() == 2 ? parse_int(parts[1]) : std::nullopt;
    if (count && parse_int(parts[0]) >= 1 && parse_int(parts[0]) <= count)
      ++shards_seen[{std::string_view(name).substr(0, last_word), *count}];
  }
  return std::ranges::all_of(shards_seen,
                             [](const auto& entry) { return entry.second == entry.first.second; });
}

std::map<std::string, Run> runs_of(const Observations& observations) {
  using enum Observation::Of;
  std::map<std::string, Run> runs;
  for (const Observation& one : observations) {
    if (one.of == Job) continue;
    auto& job = runs[one.run][one.strategy].jobs[one.job];
    (one.of == Unit ? job.units : one.of == Setup ? job.setups : job.reports).push_back(&one);
  }
  for (const Observation& one : observations) {
    if (one.of != Job || !runs.contains(one.run)) continue;
    for (auto& [strategy, side] : runs[one.run]) {
      if (!side.jobs.contains(one.job)) continue;
      auto& events = side.jobs[one.job].events;
      // After a partial rerun, GitHub lists the other jobs again.
      if (!events.empty() && events.back()->at == one.at && events.back()->seconds == one.seconds)
        events.pop_back();
      events.push_back(&one);
    }
  }
  return runs;
}

bool has_only_stray_events(const Observations& observations) {
  std::set<std::pair<std::string_view, std::string_view>> jobs;
  for (const Observation& one : observations) {
    if (one.of == Observation::Of::Job) jobs.emplace(one.run, one.job);
  }
  return !jobs.empty() && std::ranges::none_of(observations, [&](const Observation& one) {
    return one.of != Observation::Of::Job && jobs.contains({one.run, one.job});
  });
}

std::string shard_job_name(std::string_view base, bool is_shadow, std::size_t index,
                           std::size_t count) {
  return fmt::format("{}{} {}/{}", base, is_shadow ? "-shadow" : "", index, count);
}

}  // namespace tspec::alloc

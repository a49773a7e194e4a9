#include "tools/allocation/observation.hpp"

#include "base/time.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include "base/visible.hpp"

namespace tspec::alloc {
namespace {

using Of = Observation::Of;

// By Of, and by ObservedStatus.
constexpr std::array<std::string_view, 4> kSubjects = {"unit", "setup", "report", "job"};
constexpr std::array<std::string_view, 7> kOutcomes = {"pass",   "fail",  "cancelled", "skip",
                                                       "cached", "flaky", "suppressed"};

double to_microseconds(double seconds) { return std::round(seconds * 1e6) / 1e6; }

}  // namespace

Moment read_moment(const Json& value) {
  const auto moment = value.is_text() ? parse_time(value.text()) : std::nullopt;
  if (!moment) value.refuse("a time such as \"2026-01-31T12:00:00Z\"");
  return *moment;
}

std::optional<ObservedStatus> parse_outcome(std::string_view word) {
  using enum ObservedStatus;
  static const std::map<std::string_view, ObservedStatus> synonyms = {
      {"passed", Pass},  {"success", Pass},   {"failed", Fail},
      {"failure", Fail}, {"error", Fail},     {"timeout", Fail},
      {"skipped", Skip}, {"timed_out", Fail}, {"canceled", Cancelled}};
  if (const auto* own = std::ranges::find(kOutcomes, word); own != kOutcomes.end())
    return static_cast<ObservedStatus>(own - kOutcomes.begin());
  return synonyms.contains(word) ? std::optional(synonyms.at(word)) : std::nullopt;
}

ObservedStatus read_outcome(const Json& value) {
  const auto outcome = parse_outcome(value.text());
  if (!outcome) value.refuse("pass, fail, cancelled, skip, cached, flaky or suppressed");
  return *outcome;
}

std::string checked_strategy(const std::string& name) {
  if (name.empty() || name == "legacy" || name == "balanced") return name;
  throw BadData("\"strategy\" must be legacy or balanced, not " + in_quotes(name));
}

void put_in_order(Observations& observations) {
  for (Observation& one : observations) {
    one.seconds = to_microseconds(one.seconds);
    if (one.queue_seconds) one.queue_seconds = to_microseconds(*one.queue_seconds);
  }
  std::ranges::sort(observations);
  observations.erase(std::ranges::unique(observations).begin(), observations.end());
}

bool is_observation(const Json& document) {
  return std::ranges::any_of(kSubjects, [&](auto key) { return document[key].is_text(); });
}

Observation read_observation(const Json& document) {
  if (document["format"]) require_format(document);
  const auto* key =
      std::ranges::find_if(kSubjects, [&](auto one) { return document[one].is_text(); });
  Observation read{.at = read_moment(document["at"]),
                   .run = document["run"].text_or(""),
                   .job = document["job"].text_or(""),
                   .of = static_cast<Of>(key - kSubjects.begin()),
                   .strategy = checked_strategy(document["strategy"].text_or("")),
                   .was_retried = document["retried"].is_true()};
  if (read.of != Of::Job) read.name = document[*key].text();
  if (document["status"]) read.outcome = read_outcome(document["status"]);
  if (read.outcome == ObservedStatus::Pass || document["seconds"])
    read.seconds = document["seconds"].seconds();
  if (document["queue_seconds"]) read.queue_seconds = document["queue_seconds"].seconds();
  return read;
}

std::string observations_text(const Observations& observations) {
  std::string text;
  for (const Observation& one : observations) {
    const bool is_job = one.of == Of::Job;
    text += fmt::format(R"({{"{}": {}, "seconds": {}, "at": "{}", "run": {}, "status": "{}")",
                        kSubjects.at(static_cast<std::size_t>(one.of)),
                        json_text(is_job ? one.job : one.name), one.seconds, format_time(one.at),
                        json_text(one.run), kOutcomes.at(static_cast<std::size_t>(one.outcome)));
    if (!is_job && !one.job.empty()) text += ", \"job\": " + json_text(one.job);
    if (!one.strategy.empty()) text += ", \"strategy\": " + json_text(one.strategy);
    if (one.queue_seconds) text += fmt::format(", \"queue_seconds\": {}", *one.queue_seconds);
    if (one.was_retried) text += ", \"retried\": true";
    text += ", \"format\": 1}\n";
  }
  return text;
}

}  // namespace tspec::alloc

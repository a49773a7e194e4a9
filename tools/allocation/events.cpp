// Reads what CI services export: Datadog's test sessions, and jobs from Datadog, GitLab or GitHub.
#include <algorithm>

#include "base/strings.hpp"
#include "runtime/plan/quantity.hpp"
#include "tools/allocation/ingest.hpp"
#include "tools/allocation/workload.hpp"

namespace tspec::alloc {
namespace {

constexpr double kNanoseconds = 1e9;
constexpr double kYear9999 = 253'370'764'800;
constexpr std::string_view kStrategyTag = "ci_allocation_strategy";

// The API wraps an event's tags in "attributes" twice; other exports once, or not at all.
Json tags_of(const Json& event) {
  if (event["attributes.attributes"]) return event["attributes.attributes"];
  return event["attributes"] ? event["attributes"] : event;
}

Moment start_of(const Json& tags) {
  const Json start = tags["start"];
  if (start.is_text()) return read_moment(start);
  const double seconds = start.number() / kNanoseconds;
  // In any coarser unit, a date of this century would land in the first weeks of 1970.
  if (seconds < 365 * kDay || seconds > kYear9999) start.refuse("nanoseconds since 1970");
  return static_cast<Moment>(seconds);
}

// In job events, Datadog adds the number of the attempt to GitHub's run id.
std::string pipeline_of(const Json& tags) {
  const std::string id = tags["ci.pipeline.id"].text();
  const auto parts = split(id, "-");
  const bool has_attempt = tags["ci.provider.name"].text_or("github").starts_with("github") &&
                           parts.size() == 2 && parse_int(parts[0]) && parse_int(parts[1]);
  return has_attempt ? std::string(parts[0]) : id;
}

// Its command, with the configuration that tells it from other sessions of that command.
std::string session_name(const Json& tags) {
  std::vector<std::string> settings;
  const auto add = [&](std::string_view key, const Json& value) {
    if (key != kStrategyTag) settings.push_back(std::string(key) + "=" + value.text());
  };
  constexpr std::string_view kPrefix = "test.configuration.";
  if (tags["test.configuration"].is_object()) {
    for (const Json& member : tags["test.configuration"].members()) add(member.name(), member);
  }
  for (const Json& member : tags.members()) {
    if (member.name().starts_with(kPrefix)) add(member.name().substr(kPrefix.size()), member);
  }
  if (settings.empty()) return tags["test.command"].text();
  return tags["test.command"].text_or("") + "[" + join(settings, ",") + "]";
}

Observation read_session(const Json& tags, const Labels& labels) {
  const Json nested = tags["test.configuration"][kStrategyTag];
  return {
      .at = start_of(tags),
      .run = labels.run ? *labels.run : pipeline_of(tags),
      .job = tags["ci.job.name"].text_or(labels.job.value_or("")),
      .name = labels.unit_from ? tags[*labels.unit_from].text() : session_name(tags),
      .strategy = checked_strategy(
          (nested ? nested : tags["test.configuration." + std::string(kStrategyTag)]).text_or("")),
      .outcome = read_outcome(tags["test.status"]),
      .seconds = tags["duration"].seconds(kNanoseconds)};
}

Observation datadog_job(const Json& tags) {
  Observation job{.at = start_of(tags),
                  .run = pipeline_of(tags),
                  .job = tags["ci.job.name"].text(),
                  .seconds = tags["duration_seconds"] ? tags["duration_seconds"].seconds()
                                                      : tags["duration"].seconds(kNanoseconds)};
  if (tags["queue_seconds"]) job.queue_seconds = tags["queue_seconds"].seconds();
  if (tags["ci.queue_time"]) job.queue_seconds = tags["ci.queue_time"].seconds(kNanoseconds);
  return job;
}

Observation gitlab_job(const Json& event) {
  Observation job{.at = read_moment(event["started_at"]),
                  .run = event["pipeline.id"].text(),
                  .job = event["name"].text(),
                  .seconds = event["duration"].seconds()};
  if (event["queued_duration"]) job.queue_seconds = event["queued_duration"].seconds();
  return job;
}

Observation github_job(const Json& event) {
  const Moment start = read_moment(event["started_at"]);
  const Moment queued = start - read_moment(event["created_at"]);
  const Moment took = std::max<Moment>(read_moment(event["completed_at"]) - start, 0);
  Observation job{.at = start,
                  .run = event["run_id"].text(),
                  .job = event["name"].text(),
                  .seconds = std::min(static_cast<double>(took), kMostSeconds)};
  if (queued >= 0) job.queue_seconds = std::min(static_cast<double>(queued), kMostSeconds);
  return job;
}

}  // namespace

bool is_event(const Json& document) {
  const Json tags = tags_of(document);
  return tags["test.status"] || tags["ci.pipeline.id"] ||
         (document["name"].is_text() && (document["pipeline.id"] || document["run_id"]));
}

std::optional<Observation> read_event(const Json& event, const Labels& labels) {
  const Json tags = tags_of(event);
  const auto level = [&](const std::string& key, std::string_view missing) {
    return event["attributes"][key].text_or(tags[key].text_or(missing));
  };
  if (tags["test.status"] || tags["test"]) {
    if (level("test_level", "session") != "session") return std::nullopt;
    return read_session(tags, labels);
  }
  const bool is_datadog = static_cast<bool>(tags["ci.pipeline.id"]);
  const bool is_github = !is_datadog && event["run_id"];
  const auto outcome =
      parse_outcome(is_github ? event["conclusion"].text_or("")
                              : tags["ci.status"].text_or(tags["status"].text_or("")));
  const bool is_job = is_datadog ? level("ci_level", tags["ci.job.name"] ? "job" : "") == "job"
                                 : static_cast<bool>(event["started_at"]);
  if (!is_job || !outcome || outcome == ObservedStatus::Skip) return std::nullopt;
  Observation job = is_datadog  ? datadog_job(tags)
                    : is_github ? github_job(event)
                                : gitlab_job(event);
  job.of = Observation::Of::Job;
  job.outcome = *outcome;
  if (labels.run) job.run = *labels.run;
  return job;
}

}  // namespace tspec::alloc

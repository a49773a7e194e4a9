#include "tools/allocation/ingest.hpp"

#include <algorithm>
#include <set>

#include "base/digest.hpp"
#include "base/strings.hpp"
#include "tools/allocation/model.hpp"
#include "tools/allocation/runs.hpp"

namespace tspec::alloc {
namespace {

using Of = Observation::Of;

// Without the time that it spent on builds and services, whose longest goes into `setups`.
Observation read_test(const Json& test, Observation unit, std::map<std::string, double>& setups) {
  unit.name = test["id"].text();
  unit.outcome = read_outcome(test["status"]);
  std::vector<double> times;
  bool has_failed = false;
  for (const Json& attempt : test["attempts"].items()) {
    const std::string status = attempt["status"].text();
    unit.was_retried |= has_failed;
    has_failed |= parse_outcome(status) == ObservedStatus::Fail;
    double own = attempt["seconds"].seconds();
    const Json shared = attempt["shared_seconds"];
    for (const Json& setup : shared ? shared.members() : std::vector<Json>{}) {
      own -= setup.seconds();
      // A build that failed, or was cut short, is an error of those that needed it.
      if (status == "error" || status == "cancelled") continue;
      double& longest = setups[setup_name(setup.name())];
      longest = std::max(longest, setup.seconds());
    }
    times.push_back(std::max(own, 0.0));
  }
  if (times.empty() && unit.outcome == ObservedStatus::Pass)
    throw BadData("a pass has no attempts");
  if (!times.empty()) unit.seconds = quantile_of(std::move(times), 50);
  return unit;
}

std::size_t shard_number(const Json& value) {
  if (value.number() < 1 || value.number() > 1e9) value.refuse("a number from 1");
  return static_cast<std::size_t>(value.number());
}

Observation duration(const std::string& name, const Json& seconds, Observation unit) {
  unit.name = name;
  unit.seconds = seconds.seconds();
  return unit;
}

}  // namespace

bool Ingester::add(std::string_view text, const std::string& folder, Moment modified) {
  // Named by its contents, a file is the same run wherever it is found again.
  const Observation blank{.at = labels_.at.value_or(modified),
                          .run = labels_.run.value_or(Digest().add(text).hex().substr(0, 16)),
                          .job = labels_.job.value_or("")};
  count_ = 0;
  if (trim(text).starts_with('<')) {
    Part part{read_junit(text, labels_, blank)};
    for (const Observation& unit : part.observations) part.claims.push_back(unit.name);
    count_ = part.claims.size();
    const Moment at = count_ > 0 ? part.observations[0].at : blank.at;
    if (count_ > 0) folders_[folder][{at, Digest().add(text).hex()}] = std::move(part);
  } else {
    const std::size_t known = settled_.size();
    for_each_document(text, [&](const Json& document) { add_document(document, folder, blank); });
    count_ += settled_.size() - known;
  }
  return count_ > 0;
}

void Ingester::add_document(const Json& document, const std::string& folder,
                            const Observation& blank) {
  const auto add_events = [&](const Json& list) {
    for (const Json& event : list.items()) {
      if (auto one = read_event(event, labels_)) settled_.push_back(std::move(*one));
    }
  };
  if (document.is_array()) {
    for (const Json& item : document.items()) {
      if (!item.is_array()) {
        add_document(item, folder, blank);
        continue;
      }
      // pytest-split's older form.
      const std::vector<Json> pair = item.items();
      if (pair.size() != 2) item.refuse("a name and its seconds");
      settled_.push_back(duration(pair[0].text(), pair[1], blank));
    }
  } else if (is_observation(document)) {
    settled_.push_back(read_observation(document));
  } else if (document["format"] && document["tests"].is_array()) {
    add_report(document, folder);
  } else if (document["data"].is_array() || document["jobs"].is_array()) {
    add_events(document[document["data"] ? "data" : "jobs"]);
  } else if (is_event(document)) {
    if (auto one = read_event(document, labels_)) settled_.push_back(std::move(*one));
  } else if (document.is_object() && std::ranges::all_of(document.members(), &Json::is_number)) {
    for (const Json& member : document.members())
      settled_.push_back(duration(member.name(), member, blank));
  } else {
    throw BadData(
        "expected observations, a report of tspec, JUnit, the durations of pytest-split or "
        "Knapsack, test sessions, or CI jobs");
  }
}

void Ingester::add_report(const Json& report, const std::string& folder) {
  require_format(report);
  const std::string id = report["run"].text();
  const Json shard = report["shard"];
  Observation blank{.at = labels_.at.value_or(read_moment(report["started_at"])),
                    .run = labels_.run.value_or(id),
                    .job = labels_.job.value_or(std::string(kDefaultJob))};
  if (shard) {
    blank.job = shard_job_name(blank.job, shard["shadow"].is_true(), shard_number(shard["index"]),
                               shard_number(shard["count"]));
    blank.strategy = read_strategy(shard["strategy"]);
  }
  Part part;
  std::map<std::string, double> setups;
  for (const Json& test : report["tests"].items())
    part.observations.push_back(read_test(test, blank, setups));
  for (const auto& [name, seconds] : setups) {
    Observation& setup = part.observations.emplace_back(blank);
    std::tie(setup.of, setup.name, setup.seconds) = std::tuple(Of::Setup, name, seconds);
  }
  Observation& whole =
      part.observations.emplace_back(duration(id, report["summary.seconds"], blank));
  whole.of = Of::Report;
  if (report["summary.signal"] || report["summary.cancelled"].number() > 0)
    whole.outcome = ObservedStatus::Cancelled;
  if (report["summary.failed"].number() > 0) whole.outcome = ObservedStatus::Fail;

  if (!shard) {
    std::ranges::move(part.observations, std::back_inserter(settled_));
    return;
  }
  // After a failure, the same shard again is a retry.
  if (whole.outcome == ObservedStatus::Pass) part.claims = {blank.job};
  ++count_;
  folders_[folder][{blank.at, id + blank.job}] = std::move(part);
}

Observations Ingester::finish() {
  for (auto& folder : folders_) {
    std::optional<std::string> run;
    std::set<std::string> claimed;
    for (auto& entry : folder.second) {
      auto& [observations, claims] = entry.second;
      const auto is_claimed = [&](const std::string& claim) { return claimed.contains(claim); };
      if (!run || is_claimed(observations[0].job) || std::ranges::any_of(claims, is_claimed)) {
        run = observations[0].run;
        claimed.clear();
      }
      claimed.insert(claims.begin(), claims.end());
      for (Observation& one : observations) one.run = *run;
      std::ranges::move(observations, std::back_inserter(settled_));
    }
  }
  put_in_order(settled_);
  return std::move(settled_);
}

}  // namespace tspec::alloc

#include "tools/allocation/ingest.hpp"

#include <algorithm>
#include <set>

#include "base/digest.hpp"
#include "base/strings.hpp"
#include "tools/allocation/model.hpp"
#include "tools/allocation/runs.hpp"
#include "tools/allocation/workload.hpp"
#include "tools/reports/json_reader.hpp"

namespace tspec::alloc {
namespace {

using Of = Observation::Of;

// Without the time that it spent on builds and services, whose longest goes into `setups`.
Observation read_test(const TestResult& result, Observation unit,
                      std::map<std::string, double>& setups) {
  unit.name = result.test.id;
  unit.outcome = *parse_outcome(status_name(result.status));
  std::vector<double> times;
  bool has_failed = false;
  for (const AttemptResult& attempt : result.attempts) {
    unit.was_retried |= has_failed;
    has_failed |= is_failure(attempt.status);
    double own = attempt.seconds;
    for (const auto& [setup, seconds] : attempt.shared_seconds) {
      own -= seconds;
      // A build that failed, or was cut short, is an error of those that needed it.
      if (attempt.status == Status::Error || attempt.status == Status::Cancelled) continue;
      double& longest = setups[setup_name(setup)];
      longest = std::max(longest, seconds);
    }
    times.push_back(std::max(own, 0.0));
  }
  if (!times.empty()) unit.seconds = quantile_of(std::move(times), 50);
  return unit;
}

RunResult read_report(const Json& document) try {
  return read_json_report("this", document.dump());
} catch (const std::invalid_argument& error) {
  throw BadData(error.what());
}

}  // namespace

Observations observe_tests(const RunResult& run, const Observation& blank) {
  Observations observations;
  std::map<std::string, double> setups;
  for (const TestResult& test : run.tests) observations.push_back(read_test(test, blank, setups));
  for (const auto& [name, seconds] : setups) {
    Observation& setup = observations.emplace_back(blank);
    std::tie(setup.of, setup.name, setup.seconds) = std::tuple(Of::Setup, name, seconds);
  }
  return observations;
}

Intake Ingester::add(std::string_view text, const std::string& folder, Moment modified) {
  // Named by its contents, a file is the same run wherever it is found again.
  const Observation blank{.at = labels_.at.value_or(modified),
                          .run = labels_.run.value_or(Digest().add(text).hex().substr(0, 16)),
                          .job = labels_.job.value_or("")};
  count_ = 0;
  if (trim(text).starts_with('<')) {
    Part part{read_junit(text, labels_, blank, left_out_)};
    for (const Observation& unit : part.observations) part.claims.push_back(unit.name);
    count_ = part.claims.size();
    const Moment at = count_ > 0 ? part.observations[0].at : blank.at;
    if (count_ > 0) folders_[folder][{at, Digest().add(text).hex()}] = std::move(part);
  } else {
    const std::size_t known = settled_.size();
    for_each_document(text, [&](const Json& document) { add_document(document, folder, blank); });
    count_ += settled_.size() - known;
  }
  return {count_ > 0, std::exchange(left_out_, {})};
}

void Ingester::add_event(const Json& event) {
  if (!is_event(event)) throw BadData("expected a test session or a CI job");
  try {
    if (auto one = read_event(event, labels_)) settled_.push_back(std::move(*one));
  } catch (const BadData& error) {
    left_out_.emplace_back(error.what());
  }
}

void Ingester::add_duration(const std::string& name, const Json& seconds, Observation unit) try {
  if (name.empty()) throw BadData("a duration has no name");
  unit.name = name;
  unit.seconds = seconds.seconds();
  settled_.push_back(std::move(unit));
} catch (const BadData& error) {
  left_out_.emplace_back(error.what());
}

void Ingester::add_document(const Json& document, const std::string& folder,
                            const Observation& blank) {
  if (document.is_array()) {
    for (const Json& item : document.items()) {
      if (!item.is_array()) {
        add_document(item, folder, blank);
        continue;
      }
      // pytest-split's older form.
      const std::vector<Json> pair = item.items();
      if (pair.size() != 2) item.refuse("a name and its seconds");
      add_duration(pair[0].text(), pair[1], blank);
    }
  } else if (is_observation(document)) {
    settled_.push_back(read_observation(document));
  } else if (document["format"] && document["tests"].is_array()) {
    add_report(read_report(document), folder);
  } else if (document["data"].is_array() || document["jobs"].is_array()) {
    for (const Json& event : document[document["data"] ? "data" : "jobs"].items()) add_event(event);
  } else if (is_event(document)) {
    add_event(document);
  } else if (document.is_object() && std::ranges::all_of(document.members(), &Json::is_number)) {
    for (const Json& member : document.members()) add_duration(member.name(), member, blank);
  } else {
    throw BadData(
        "expected observations, a report of tspec, JUnit, the durations of pytest-split or "
        "Knapsack, test sessions, or CI jobs");
  }
}

void Ingester::add_report(const RunResult& run, const std::string& folder) {
  const std::string& id = run.id;
  const auto shard = run.shard && run.shard->strategy != kQueueStrategy ? run.shard : std::nullopt;
  Observation blank{.at = labels_.at.value_or(run.started_at),
                    .run = labels_.run.value_or(id),
                    .job = labels_.job.value_or(std::string(kDefaultJob))};
  if (shard) {
    blank.job = shard_job_name(blank.job, shard->is_shadow, shard->index, shard->count);
    blank.strategy = checked_strategy(shard->strategy);
  }
  Part part{observe_tests(run, blank)};
  Observation& whole = part.observations.emplace_back(blank);
  std::tie(whole.of, whole.name, whole.seconds) = std::tuple(Of::Report, id, run.seconds);
  if (run.signal != 0 || tally(run).cancelled > 0) whole.outcome = ObservedStatus::Cancelled;
  if (tally(run).failed > 0) whole.outcome = ObservedStatus::Fail;
  if (std::ranges::max(part.observations, {}, &Observation::seconds).seconds > kMostSeconds)
    throw BadData("a time is over a million seconds");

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

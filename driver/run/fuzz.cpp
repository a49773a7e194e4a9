#include "driver/run/fuzz.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/strings.hpp"
#include "driver/run/search_profile.hpp"

namespace tspec {
namespace {

// A failure outranks a cancellation, which outranks a pass.
int weight(Status status) {
  return is_failure(status) ? 2 : static_cast<int>(status == Status::Cancelled);
}

void merge(AttemptResult& all, AttemptResult share) {
  if (weight(share.status) > weight(all.status)) std::swap(all, share);
  all.seconds = std::max(all.seconds, share.seconds);
  if (!share.property) return;
  if (!all.property) all.property.emplace().seed = share.property->seed;
  all.property->examples += share.property->examples;
  all.property->rejected += share.property->rejected;
  for (const auto& [label, count] : share.property->labels) all.property->labels[label] += count;

  // Cores find the same failure by different examples.
  auto findings = std::make_move_iterator(share.findings.begin());
  auto logs = std::make_move_iterator(share.logs.begin());
  for (std::size_t i = 0; i < share.property->causes.size(); ++i) {
    const FailureCause& cause = share.property->causes[i];
    const auto findings_end = findings + static_cast<std::ptrdiff_t>(cause.findings);
    const auto logs_end = logs + static_cast<std::ptrdiff_t>(cause.logs);
    if (std::ranges::count(all.property->causes, cause.key, &FailureCause::key) == 0) {
      all.property->causes.push_back(cause);
      all.property->counterexamples.push_back(share.property->counterexamples[i]);
      all.findings.insert(all.findings.end(), findings, findings_end);
      all.logs.insert(all.logs.end(), logs, logs_end);
    }
    findings = findings_end;
    logs = logs_end;
  }
}

// A search that --for ended before it did as much as `tspec run` would is no pass.
void require_examples(TestResult& result, std::uint64_t wanted) {
  AttemptResult& attempt = result.attempts[0];
  if (attempt.status != Status::Pass || !attempt.property || attempt.property->examples >= wanted)
    return;
  result.status = attempt.status = Status::Timeout;
  attempt.findings.push_back({"budget",
                              result.test.location,
                              fmt::format("the time ran out after {} of at least {} examples",
                                          attempt.property->examples, wanted),
                              {{"fix", "give --for more time, or select fewer properties"}}});
}

// Shows the shares of a property as one test.
class MergingObserver : public Observer {
 public:
  MergingObserver(const Plan& plan, std::size_t shares, const AttemptOptions& options,
                  const feedback::FuzzStatus* statuses, Observer& inner)
      : merged(unstarted_run(plan).tests),
        shares_(shares),
        fewest_examples_(options.search.examples),
        plan_(plan),
        statuses_(statuses),
        inner_(inner) {
    for (std::size_t i = 0; i < merged.size(); ++i) {
      positions_[plan.tests[i]->identity.id] = i;
      merged[i].rerun_command = options.rerun_command(plan.tests[i]->identity, "");
    }
    started_.resize(merged.size());
    finished_.resize(merged.size());
  }

  std::vector<TestResult> merged;

  void run_started(std::size_t /*tests*/, std::size_t jobs) override {
    inner_.run_started(merged.size(), jobs);
  }
  void tick() override {
    for (std::size_t i = 0; i < merged.size(); ++i) {
      if (started_[i] > 0 && finished_[i] < shares_ && Clock::now() > next_report_[i]) report(i);
    }
    inner_.tick();
  }

  void test_started(const TestDescription& test) override {
    const auto position = positions_.find(test.id);
    if (position == positions_.end()) return inner_.test_started(test);
    if (started_[position->second]++ > 0) return;
    start_[position->second] = Clock::now();
    next_report_[position->second] = Clock::now() + std::chrono::seconds(2);
    inner_.test_started(test);
  }

  void test_finished(const TestResult& share) override {
    const auto position = positions_.find(share.test.id);
    if (position == positions_.end()) return inner_.test_finished(share);
    TestResult& result = merged[position->second];
    result.attempts.empty() ? result.attempts.push_back(share.attempts.back())
                            : merge(result.attempts[0], share.attempts.back());
    result.status = result.attempts[0].status;
    if (++finished_[position->second] < shares_) return;
    require_examples(result, fewest_examples_);
    report(position->second);
    inner_.test_finished(result);
  }

  // For those of which some shares never started.
  void finish_the_rest() {
    for (std::size_t i = 0; i < merged.size(); ++i) {
      if (finished_[i] == 0 || finished_[i] == shares_) continue;
      if (merged[i].status == Status::Pass)
        merged[i].status = merged[i].attempts[0].status = Status::Cancelled;
      inner_.test_finished(merged[i]);
    }
  }

 private:
  // Ever less often, so that the log of a long search stays short.
  void report(std::size_t test) {
    std::uint64_t examples = 0;
    std::uint64_t edges = 0;
    for (const auto& status : std::span(statuses_ + test * shares_, shares_)) {
      examples += status.examples;
      edges = std::max(edges, status.edges);
    }
    const Clock::duration time = Clock::now() - start_[test];
    next_report_[test] = Clock::now() + std::min<Clock::duration>(time, std::chrono::minutes(1));
    const std::vector<const Step*> steps = all_steps(*plan_.tests[test]->procedure);
    const bool has_subject =
        (needs_of_steps(steps) & kNeedsSubject) || std::ranges::any_of(steps, starts_command);
    if (examples == 0) return;
    inner_.say(
        fmt::format("{}: {}, {:.0f} a second{}", merged[test].test.id, counted(examples, "example"),
                    static_cast<double>(examples) / std::chrono::duration<double>(time).count(),
                    edges > 0     ? ", " + counted(edges, "edge")
                    : has_subject ? "; no coverage feedback, for which it must be built with "
                                    "-fsanitize=fuzzer-no-link or AFL++"
                                  : ""));
  }

  std::size_t shares_;
  std::uint64_t fewest_examples_;
  const Plan& plan_;
  const feedback::FuzzStatus* statuses_;
  std::map<std::size_t, Clock::time_point> start_;
  std::map<std::size_t, Clock::time_point> next_report_;
  Observer& inner_;
  std::map<std::string_view, std::size_t> positions_;
  std::vector<std::size_t> started_;
  std::vector<std::size_t> finished_;
};

}  // namespace

std::vector<const Test*> fuzzable(std::vector<const Test*> tests) {
  std::erase_if(tests, [](const Test* test) {
    return !is_property(*test) || find_step<FalsifiedStep>(test->procedure->steps);
  });
  if (tests.empty()) throw NothingSelected("no PROPERTY is selected that is meant to hold");
  return tests;
}

RunResult FuzzExecutor::run(const Plan& plan, const RunOptions& given, Observer& observer) {
  RunOptions options = given;
  const std::size_t shares = options.jobs;
  std::vector<Test> copies;
  for (const Test* test : plan.tests) copies.insert(copies.end(), shares, *test);
  Plan shared{.code = plan.code, .world = plan.world};
  for (const Test& copy : copies) shared.tests.push_back(&copy);

  // Deadlines count from the start, so a core that a failure frees goes to the next property.
  const auto start = Clock::now();
  const auto turn = time_ / static_cast<std::int64_t>(plan.tests.size());
  const SharedMemory<feedback::FuzzStatus> statuses(copies.size());
  std::map<const Test*, FuzzShare> shares_by_copy;
  for (std::size_t i = 0; i < copies.size(); ++i) {
    shares_by_copy[&copies[i]] = {i % shares,
                                  start + turn * static_cast<std::int64_t>(i / shares + 1),
                                  &statuses[i - i % shares]};
  }
  options.attempt.search.share_of = [&](const Test& copy) { return shares_by_copy.at(&copy); };
  MergingObserver merging(plan, shares, options.attempt, &statuses[0], observer);
  RunResult run = LocalExecutor().run(shared, options, merging);
  merging.finish_the_rest();
  run.tests.erase(run.tests.begin(),
                  run.tests.begin() + static_cast<std::ptrdiff_t>(copies.size()));
  run.tests.insert(run.tests.begin(), merging.merged.begin(), merging.merged.end());
  return run;
}

}  // namespace tspec

#include "tools/queue/build_results.hpp"

#include <fmt/core.h>

#include <thread>

#include "base/digest.hpp"
#include "base/strings.hpp"
#include "base/visible.hpp"
#include "runtime/plan/quantity.hpp"
#include "tools/merging/merge.hpp"
#include "tools/reports/json_reader.hpp"

namespace tspec::queue {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t kReportsAtOnce = 1000;

BuildStatus await_last_job(SharedQueue& queue, std::chrono::nanoseconds timeout, Notices& notices) {
  const std::string build = in_quotes(queue.place().build);
  auto last_job_seen = std::chrono::steady_clock::now();
  for (bool is_first = true;; is_first = false) {
    const std::optional<BuildStatus> status = queue.status();
    const auto now = std::chrono::steady_clock::now();
    if (status && status->jobs > 0) last_job_seen = now;
    const bool is_late = now - last_job_seen > timeout;
    if (status && status->jobs == 0 && (status->open_units == 0 || status->is_halted || is_late))
      return *status;
    if (is_late) {
      throw QueueError(fmt::format(
          "{} has no build {} after {} (--queue-timeout): no job has joined it, or its data has "
          "expired or was lost",
          queue.place().redis.describe(), build, format_duration(timeout)));
    }
    if (is_first) notices.note("waiting for the jobs of the build " + build);
    std::this_thread::sleep_for(100ms);
  }
}

// Sorts the reports of units by the jobs that wrote them.
class JobRuns {
 public:
  void add(const std::vector<std::string>& ids, const std::string& report) {
    RunResult part =
        report.empty() ? RunResult{} : read_json_report("a result in the queue", report);
    for (std::size_t i = 0; i < ids.size(); ++i) {
      // The jobs may have been given their suites in different orders.
      const bool is_there = i < part.tests.size() && part.tests[i].test.id == ids[i];
      if (!is_there && std::ranges::none_of(part.tests, [&](const TestResult& result) {
            return result.test.id == ids[i];
          }))
        missing.push_back(in_quotes(ids[i]) + " has no result");
    }
    if (report.empty()) return;
    std::vector<TestResult> results = std::exchange(part.tests, {});
    RunResult& run = runs_.try_emplace(part.id, part).first->second;
    run.seconds = std::max(run.seconds, part.seconds);
    for (TestResult& result : results)
      result.test.is_service ? add_service(std::move(result))
                             : run.tests.push_back(std::move(result));
  }

  RunResult joined() const {
    Joiner joiner;
    Digest id;
    for (const auto& [job, run] : runs_) {
      id.add(job);
      joiner.add(run);
      joiner.whole.metadata = run.metadata;
    }
    RunResult& whole = joiner.whole;
    for (const auto& entry : services_) whole.tests.push_back(entry.second);
    whole.id = id.hex().substr(0, 16);
    if (runs_.empty()) whole.started_at = std::time(nullptr);
    sort_by_position(whole);
    return std::move(whole);
  }

  std::vector<std::string> run_ids() const {
    return mapped(runs_, [](const auto& entry) { return entry.first; });
  }

  std::vector<std::string> missing;

 private:
  // Each unit that used it has a copy, and one of those has the logs.
  void add_service(TestResult result) {
    const auto rank = [](const TestResult& one) {
      return std::pair(one.fails_run(), !one.attempts.empty() && !one.attempts[0].logs.empty());
    };
    const auto [known, is_new] = services_.try_emplace(result.test.id, result);
    if (rank(result) > rank(known->second)) known->second = std::move(result);
  }

  std::map<std::string, RunResult> runs_;
  std::map<std::string, TestResult> services_;
};

std::string difference_in(const std::string& file) {
  return file.starts_with(kPresenceOf)
             ? file.substr(kPresenceOf.size()) + " is in some jobs only, and tests may look for it"
             : file + " is read by tests or a BUILD, and is not the same in all jobs";
}

BuildResults read_results(SharedQueue& queue, const BuildStatus& status) {
  const auto ids = queue.test_ids();
  JobRuns runs;
  for (UnitId first = 0; first < ids.size(); first += kReportsAtOnce) {
    const UnitId end = std::min(first + kReportsAtOnce, ids.size());
    const std::vector<std::string> reports = queue.reports(first, end);
    for (UnitId id = first; id < end; ++id) runs.add(ids[id], reports.at(id - first));
  }
  RunResult whole = runs.joined();
  if (status.open_units > 0) {
    runs.missing.insert(runs.missing.begin(),
                        status.is_halted ? "the build was stopped by --fail-fast"
                                         : "all jobs have ended, and tests are still in the queue");
  }
  if (!runs.missing.empty())
    whole.tests.push_back(failure_of_run("merge", "missing test", std::move(runs.missing)));
  if (status.has_refused_job) {
    whole.tests.push_back(failure_of_run(
        "merge", "refused job",
        {"a job with other code or options was refused; start all again with a new --build"}));
  }
  if (auto files = mapped(differing_files(queue.file_versions()), difference_in); !files.empty()) {
    files.insert(files.begin(),
                 "give all jobs the same data, and start them with a new --build; if a file has no "
                 "bearing on verdicts, give them --may-differ PATH");
    whole.tests.push_back(failure_of_run("merge", "different data", std::move(files)));
  }
  return {std::move(whole), runs.run_ids()};
}

}  // namespace

BuildResults await_build(const QueuePlace& place, std::chrono::nanoseconds timeout,
                         Notices& notices) {
  SharedQueue queue(place);
  for (;;) {
    const BuildStatus status = await_last_job(queue, timeout, notices);
    BuildResults results = read_results(queue, status);
    // A retried job may have joined meanwhile.
    if (queue.status() == status) return results;
  }
}

std::shared_ptr<const LineCoverage> await_coverage(const QueuePlace& place, const std::string& run,
                                                   std::chrono::nanoseconds timeout) {
  SharedQueue queue(place);
  const auto deadline = std::chrono::steady_clock::now() + timeout;
  for (; std::chrono::steady_clock::now() < deadline; std::this_thread::sleep_for(100ms)) {
    if (const std::string report = queue.coverage(run); !report.empty())
      return read_json_report("coverage in the queue", report).coverage;
  }
  throw QueueError(fmt::format(
      "a job of the build {} has stored no coverage after {} (--queue-timeout): it ran without "
      "--coverage, or was lost. Merge without --coverage, or start a new --build",
      in_quotes(place.build), format_duration(timeout)));
}

}  // namespace tspec::queue

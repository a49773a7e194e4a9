#include "driver/queue.hpp"

#include <fmt/core.h>

#include <cmath>

#include "base/digest.hpp"
#include "base/encoding.hpp"
#include "base/linux/system.hpp"
#include "base/strings.hpp"
#include "base/variables.hpp"
#include "base/visible.hpp"
#include "compiler/expand/expand.hpp"
#include "compiler/expand/resolve.hpp"
#include "driver/alloc/settings.hpp"
#include "driver/alloc/tests.hpp"
#include "driver/data_watch.hpp"
#include "driver/definitions.hpp"
#include "driver/job_configuration.hpp"
#include "driver/merge.hpp"
#include "driver/program_files.hpp"
#include "driver/run/caching.hpp"
#include "runtime/values/host.hpp"
#include "tools/merging/merge.hpp"
#include "tools/queue/build_results.hpp"
#include "tools/queue/queue_executor.hpp"

namespace tspec {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t kLongestBuildId = 200;

queue::QueuePlace place_of(const QueueOptions& options) try {
  if (trim(*options.build).empty()) throw UserError("--build is empty; is a variable unset?");
  if (options.build->size() > kLongestBuildId)
    throw UserError(fmt::format("--build takes at most {} bytes", kLongestBuildId));
  queue::QueuePlace place{queue::read_address(*options.url), *options.build};
  if (options.lease)
    place.lease =
        std::chrono::ceil<std::chrono::milliseconds>(read_time(*options.lease, "--lease"));
  if (place.lease < 500ms || place.lease > 1h) throw UserError("--lease must be from 500ms to 1h");
  return place;
} catch (const std::invalid_argument& error) {
  throw UserError(error.what());
}

std::string digest_of_units(const alloc::Workload& workload,
                            const std::vector<queue::Unit>& units) {
  Digest digest;
  for (const queue::Unit& unit : units) {
    digest.add(
        digest_of_ids(mapped(unit, [&](std::size_t test) { return workload.items[test].id; })));
    if (const auto group = workload.items[unit[0]].group)
      digest.add(std::to_string(workload.caps[*group]));
  }
  return digest.hex();
}

queue::Fingerprint fingerprint_of(const RunRequest& request, const Workspace& workspace,
                                  const Plan& plan, const RunOptions& options,
                                  const queue::JobOptions& job) {
  const ReportPaths& reports = request.reports;
  return {
      {"the version of tspec", TSPEC_VERSION},
      {"the machine's architecture", std::string(host_arch())},
      {"the selected tests", digest_of_units(job.workload, job.reporting.units)},
      {"a test, an expected file, the POLICY or a --set",
       digest_of_definitions(reports.json.value_or(reports.junit.value_or("/")), workspace, plan)},
      {"the commit, or a change to a tracked file", digest_of_checkout(workspace.world().root)},
      {"--profile or --seed",
       fmt::format("{} {}", options.attempt.search.name,
                   request.profile.seed ? std::to_string(*request.profile.seed) : "")},
      {"--repeat, --flaky or --fail-on-flaky",
       fmt::format("{} {} {}", request.repeat, static_cast<int>(request.selection.flaky),
                   request.fail_on_flaky)},
      {"--no-build, --no-skips or --fail-fast",
       fmt::format("{} {} {}", request.no_build, request.no_skips, request.fail_fast)}};
}

std::size_t count_builds(const alloc::Workload& workload) {
  return std::ranges::count_if(
      workload.setups, [](const std::string& name) { return !name.starts_with("SERVICE "); });
}

void read_ci_identity(queue::JobDescription& job) {
  const std::string attempt = own_variable("GITHUB_RUN_ATTEMPT");
  const std::string retries = own_variable("BUILDKITE_RETRY_COUNT");
  if (!attempt.empty() || !retries.empty()) job.is_retry = attempt != "1" && retries != "0";
  if (const std::string name = own_variable("CI_JOB_NAME"); !name.empty()) job.name = name;
  if (const std::string name = own_variable("CIRCLE_JOB"); !name.empty())
    job.name = name + " " + own_variable("CIRCLE_NODE_INDEX");
}

alloc::Model::Times times_in_history(RunPlanner& planner, const Plan& plan) {
  alloc::Model::Times times;
  const std::vector<double> seconds = planner.expected_seconds(plan);
  for (std::size_t i = 0; i < seconds.size(); ++i) {
    if (seconds[i] <= alloc::kMostSeconds)
      times[visible(plan.tests[i]->identity.id)] = std::llround(seconds[i] * alloc::kSecond);
  }
  return times;
}

}  // namespace

std::vector<std::string> without_queue_password(std::span<char*> arguments) {
  std::vector<std::string> words(arguments.begin(), arguments.end());
  for (std::size_t i = 0; i < words.size() && words[i] != "--"; ++i) {
    std::string& word = words[i];
    const std::size_t start = word.starts_with('-') ? word.find('=') + 1 : 0;
    const std::string_view url = std::string_view(word).substr(start);
    const bool is_url = url.starts_with("redis://") || url.starts_with("rediss://") ||
                        word.starts_with("--queue=") || (i > 0 && words[i - 1] == "--queue");
    const std::string_view password = is_url ? queue::password_in(url) : "";
    if (password.empty()) continue;
    setenv(queue::kPasswordVariable, percent_decoded(password).c_str(), 1);
    const std::size_t offset = password.data() - word.data();
    std::fill_n(arguments[i] + offset, password.size(), '*');
    word.erase(offset, password.size());
  }
  return words;
}

void require_valid(const QueueOptions& options) { place_of(options); }

std::unique_ptr<Executor> queue_executor(const RunRequest& request, const Workspace& workspace,
                                         RunPlanner& planner, const Plan& plan,
                                         const RunOptions& options, RunResult heading) {
  const UntrackedFiles untracked = untracked_files_of(workspace, plan);
  queue::JobOptions job{
      .place = place_of(request.queue),
      .job = {.machine = boot_id(),
              .files = digest_of_untracked(workspace, plan, untracked),
              .programs_under_test = digests_of_programs(workspace, plan, options.attempt.builds,
                                                         request.queue.may_differ),
              .fails_fast = request.fail_fast},
      .workload = workload_of(workspace, plan),
      .model = [&] { return load_model(settings_of(workspace)); },
      .history = [&] { return times_in_history(planner, plan); }};
  job.reporting = {
      .units = queue::units_of(job.workload),
      .heading = std::move(heading),
      .hash_of = [&](const Test& test) { return hash_of(test, workspace.world(), plan.code); },
      .includes_passing_output = request.report_output,
      .skips_fail = request.no_skips,
      .measures_coverage = request.reports.coverage.has_value()};
  job.job.fingerprint = fingerprint_of(request, workspace, plan, options, job);
  job.job.fingerprint.merge(digests_of_variables(workspace, request.queue.may_differ));
  read_ci_identity(job.job);
  const DataWatch::Unseen unseen{has_builds(plan), options.attempt.cache != nullptr,
                                 request.no_build ? 0 : count_builds(job.workload)};
  ReadFiles read(untracked, request.queue.may_differ,
                 unseen.by_cache ? inputs_of_passes(plan) : std::set<std::filesystem::path>());
  job.job.files += read.digest_of_sought();
  // Last, since the digests above open files too.
  job.job.data = std::make_shared<DataWatch>(workspace, untracked, unseen, std::move(read));
  return std::make_unique<queue::QueueExecutor>(std::move(job), workspace.notices());
}

RunResult merge_queue(const QueueOptions& options, const std::string& timeout,
                      const ReportPaths& outputs, Notices& notices) {
  const queue::QueuePlace place = place_of(options);
  const auto limit = read_time(timeout, "--queue-timeout");
  queue::BuildResults results = queue::await_build(place, limit, notices);
  if (outputs.coverage) {
    notices.note("waiting for the jobs' coverage");
    results.whole.coverage = joined_coverage(mapped(results.runs, [&](const std::string& run) {
      return queue::await_coverage(place, run, limit);
    }));
  }
  return std::move(results.whole);
}

}  // namespace tspec

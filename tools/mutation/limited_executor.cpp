#include "tools/mutation/limited_executor.hpp"

#include <sys/statvfs.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>

#include "base/visible.hpp"
#include "runtime/plan/operations.hpp"
#include "tools/reports/failure.hpp"
#include "tools/reports/wording.hpp"

namespace tspec::mutation {
namespace {

using enum Failure::Kind;

constexpr std::uint64_t kLeastFreeBytes = 8 << 20;
constexpr std::uint64_t kLeastFreeFiles = 100;
// A longer gap between ticks means that the machine stood still, and so did the test.
constexpr double kLongestTick = 0.3;

bool needs_service(const Test* test) { return find_step<NeedStep>(test->procedure->steps); }

bool has_finding(const AttemptResult& attempt, std::string_view kind) {
  return std::ranges::count(attempt.findings, kind, &Finding::kind) > 0;
}

Failure describe(const TestResult& result, std::size_t position) {
  const AttemptResult& attempt = reports::representative_attempt(result);
  const bool is_plain = attempt.status == Status::Fail && !has_finding(attempt, "slo") &&
                        !has_finding(attempt, "unreproducible") &&
                        !has_finding(attempt, kProcessLeak);
  const bool is_late = attempt.status == Status::Timeout || has_finding(attempt, "timeout");
  const bool is_about_example =
      has_finding(attempt, "counterexample") && attempt.findings.size() > 1;
  return {
      position,
      is_late    ? Timeout
      : is_plain ? Plain
                 : Doubtful,
      is_about_example ? visible_line(attempt.findings[1].message) : reports::main_reason(attempt),
      reports::render_failure(result, {})};
}

}  // namespace

RunResult LimitedExecutor::run(const Plan& plan, const RunOptions& options, Observer& observer) {
  if (plan.tests.empty()) return {};
  plan_ = &plan;
  observer_ = &observer;
  RunOptions limited = options;
  limited.fails_fast = true;
  limited.should_stop = [&] { return failure || !obstacle_.empty(); };
  RunResult run = LocalExecutor().run(plan, limited, *this);
  job_.lock.unlock();
  if (job_.is_cancelled()) obstacle_ = "the run was called off";
  if (!obstacle_.empty()) throw std::runtime_error(obstacle_);
  return run;
}

void LimitedExecutor::test_started(const TestDescription& test) {
  if (!test.is_service) job_.lock.take(plan_->tests[started_]->traits->is_exclusive());
  observer_->test_started(test);
  ++started_;
  seconds_ = 0;
  last_tick_ = Clock::now();
}

void LimitedExecutor::test_finished(const TestResult& result) {
  observer_->test_finished(result);
  seconds_.reset();
  std::size_t position = started_ - 1;
  if (position >= plan_->tests.size()) {
    // A service has failed at the end, which is put down to the last test that needed one.
    position = plan_->tests.size() - 1;
    while (position > 0 && !needs_service(plan_->tests[position])) --position;
  }
  // What the lock was for may be a service, which outlasts the test.
  const Test& test = *plan_->tests[position];
  keeps_lock_ |= test.traits->is_exclusive() && needs_service(&test);
  if (!keeps_lock_) job_.lock.unlock();
  if (!result.fails_run()) return;
  look_at_disk();
  if (!failure) failure = describe(result, position);
}

void LimitedExecutor::tick() {
  if (job_.is_cancelled()) obstacle_ = "the run was called off";
  look_at_disk();
  look_at_memory();
  const auto previous = std::exchange(last_tick_, Clock::now());
  if (!seconds_ || limits_.seconds.empty()) return;
  *seconds_ += std::min(std::chrono::duration<double>(last_tick_ - previous).count(), kLongestTick);
  const double limit = limits_.seconds[started_ - 1];
  if (*seconds_ > limit) fail(Timeout, "still running after " + reports::duration_text(limit));
}

void LimitedExecutor::look_at_disk() {
  struct statvfs disk{};
  if (statvfs(job_.scratch.c_str(), &disk) != 0) return;
  if ((disk.f_blocks > 0 && disk.f_bavail * disk.f_frsize < kLeastFreeBytes) ||
      (disk.f_files > 0 && disk.f_favail < kLeastFreeFiles))
    obstacle_ = "the disk that holds " + job_.scratch + " is full, so no failure can be trusted";
}

void LimitedExecutor::look_at_memory() {
  std::vector<ProcessInfo> processes = descendants(getpid());
  std::erase_if(processes, [](const ProcessInfo& process) { return process.parent == getpid(); });
  std::vector<std::int64_t> sizes;
  std::int64_t total = 0;
  for (const ProcessInfo& process : processes) total += sizes.emplace_back(memory_of(process.pid));
  most_memory = std::max(most_memory, total);
  if (limits_.memory == 0 || total <= limits_.memory) return;
  // The usual grace before a SIGKILL would let it take gigabytes more.
  kill(processes[std::ranges::max_element(sizes) - sizes.begin()].pid, SIGKILL);
  fail(Doubtful, "took more than the MEMORY_LIMIT of " + format_size(limits_.memory, 3));
}

void LimitedExecutor::fail(Failure::Kind kind, const std::string& reason) {
  const std::size_t position = std::min(started_, plan_->tests.size()) - 1;
  if (failure) return;
  failure = {position, kind, reason,
             visible_line(plan_->tests[position]->identity.id) + " " + reason + "\n"};
}

}  // namespace tspec::mutation

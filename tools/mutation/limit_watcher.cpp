#include "tools/mutation/limit_watcher.hpp"

#include <sys/statvfs.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <fstream>

#include "base/visible.hpp"
#include "runtime/policy/traits.hpp"
#include "tools/reports/failure.hpp"
#include "tools/reports/wording.hpp"

namespace tspec::mutation {
namespace {

using enum Failure::Kind;

constexpr std::uint64_t kLeastFreeBytes = 8 << 20;
constexpr std::uint64_t kLeastFreeFiles = 100;
// A longer gap between ticks means that the machine stood still, and so did the test.
constexpr double kLongestTick = 0.3;

// What is not backed by a file. A limit on address space would stop Node and sanitizers at once.
std::int64_t memory_of(pid_t process) {
  std::ifstream status("/proc/" + std::to_string(process) + "/status");
  std::int64_t kilobytes = 0;
  for (std::string line; std::getline(status, line);) {
    if (line.starts_with("RssAnon:") || line.starts_with("RssShmem:") ||
        line.starts_with("VmSwap:"))
      kilobytes += std::stoll(line.substr(line.find(':') + 1));
  }
  return kilobytes << 10;
}

bool has_step(const Test& test, Op op) {
  return std::ranges::count(test.procedure->steps, op, &Step::op) > 0;
}

bool has_finding(const AttemptResult& attempt, std::string_view kind) {
  return std::ranges::count(attempt.findings, kind, &Finding::kind) > 0;
}

Failure describe(const TestResult& result, std::size_t position) {
  const AttemptResult& attempt = reports::telling_attempt(result);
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
      reports::render_failure(result, {}, {})};
}

}  // namespace

LimitWatcher::LimitWatcher(std::string scratch, std::function<bool()> is_cancelled)
    : scratch_(std::move(scratch)), is_cancelled_(std::move(is_cancelled)), lock_(scratch_) {}

Trial LimitWatcher::run(const Plan& plan, const World& world, RunOptions options,
                        const Limits& limits) {
  if (plan.tests.empty()) return {};
  plan_ = &plan;
  world_ = &world;
  limits_ = &limits;
  trial_ = {};
  started_ = 0;
  keeps_lock_ = false;
  options.fails_fast = true;
  options.should_stop = [&] { return trial_.failure || !obstacle_.empty(); };
  trial_.run = run_plan(plan, world, options, *this);
  lock_.unlock();
  if (is_cancelled_()) obstacle_ = "the run was called off";
  if (!obstacle_.empty()) throw std::runtime_error(obstacle_);
  return std::move(trial_);
}

bool LimitWatcher::runs_alone(const Test& test) const {
  return read_traits(test, *world_, plan_->code).is_exclusive();
}

void LimitWatcher::test_started(const TestIdentity& /*test*/) {
  if (started_ < plan_->tests.size()) lock_.take(runs_alone(*plan_->tests[started_]));
  ++started_;
  seconds_ = 0;
  last_tick_ = Clock::now();
}

void LimitWatcher::test_finished(const TestResult& result) {
  seconds_.reset();
  std::size_t position = started_ - 1;
  if (position >= plan_->tests.size()) {
    // A service has failed at the end, which is put down to the last test that needed one.
    position = plan_->tests.size() - 1;
    while (position > 0 && !has_step(*plan_->tests[position], Op::need)) --position;
  }
  // What the lock was for may be a service, which outlasts the test.
  const Test& test = *plan_->tests[position];
  keeps_lock_ |= runs_alone(test) && has_step(test, Op::need);
  if (!keeps_lock_) lock_.unlock();
  if (!result.fails_run()) return;
  look_at_disk();
  if (!trial_.failure) trial_.failure = describe(result, position);
}

void LimitWatcher::tick() {
  if (is_cancelled_()) obstacle_ = "the run was called off";
  look_at_disk();
  look_at_memory();
  const auto previous = std::exchange(last_tick_, Clock::now());
  if (!seconds_ || limits_->seconds.empty()) return;
  *seconds_ += std::min(std::chrono::duration<double>(last_tick_ - previous).count(), kLongestTick);
  const double limit = limits_->seconds[started_ - 1];
  if (*seconds_ > limit) fail(Timeout, "still running after " + reports::duration_text(limit));
}

void LimitWatcher::look_at_disk() {
  struct statvfs disk{};
  if (statvfs(scratch_.c_str(), &disk) != 0) return;
  if ((disk.f_blocks > 0 && disk.f_bavail * disk.f_frsize < kLeastFreeBytes) ||
      (disk.f_files > 0 && disk.f_favail < kLeastFreeFiles))
    obstacle_ = "the disk that holds " + scratch_ + " is full, so no failure can be trusted";
}

void LimitWatcher::look_at_memory() {
  std::vector<ProcessInfo> processes = descendants(getpid());
  std::erase_if(processes, [](const ProcessInfo& process) { return process.parent == getpid(); });
  std::vector<std::int64_t> sizes;
  std::int64_t total = 0;
  for (const ProcessInfo& process : processes) total += sizes.emplace_back(memory_of(process.pid));
  trial_.most_memory = std::max(trial_.most_memory, total);
  if (limits_->memory == 0 || total <= limits_->memory) return;
  // The usual grace before a SIGKILL would let it take gigabytes more.
  kill(processes[std::ranges::max_element(sizes) - sizes.begin()].pid, SIGKILL);
  fail(Doubtful, "took more than the MEMORY_LIMIT of " + format_size(limits_->memory, 3));
}

void LimitWatcher::fail(Failure::Kind kind, const std::string& reason) {
  const std::size_t position = std::min(started_, plan_->tests.size()) - 1;
  if (trial_.failure) return;
  trial_.failure = {position, kind, reason,
                    visible_line(plan_->tests[position]->identity.id) + " " + reason + "\n"};
}

}  // namespace tspec::mutation

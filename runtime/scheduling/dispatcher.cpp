#include "runtime/scheduling/dispatcher.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <random>
#include <system_error>

#include "runtime/policy/traits.hpp"
#include "runtime/scheduling/claims.hpp"
#include "runtime/scheduling/interrupts.hpp"
#include "runtime/scheduling/queue.hpp"
#include "runtime/scheduling/services.hpp"
#include "runtime/values/evaluator.hpp"

namespace tspec {
namespace {

using Kind = Message::Kind;

constexpr std::chrono::milliseconds kTick{100};

AttemptResult error_at(Span span, std::string kind, std::string message) {
  return {.status = Status::Error, .findings = {{std::move(kind), span, std::move(message)}}};
}

// Each service has a worker too.
std::size_t affordable_jobs(const Plan& plan, std::size_t wanted) {
  const std::size_t workers = affordable_workers();
  const std::size_t for_tests = workers - std::min(workers, Services::count_in(plan));
  return std::max<std::size_t>(std::min({wanted, plan.tests.size(), for_tests}), 1);
}

class Dispatcher {
 public:
  Dispatcher(const Plan& plan, const World& world, const RunOptions& options, Observer& observer)
      : plan_(plan),
        options_(options),
        observer_(observer),
        jobs_(affordable_jobs(plan, options.jobs)),
        queue_(admit_all(world), jobs_),
        pool_(plan, world, options.attempt, jobs_ + Services::count_in(plan)) {
    run_.tests.reserve(plan.tests.size());
    for (const Test* test : plan.tests) run_.tests.push_back({&test->identity});
  }

  RunResult run() {
    auto next_tick = start_ + kTick;
    run_.id = fmt::format("{:08x}{:08x}", std::random_device()(), std::random_device()());
    run_.started_at = std::time(nullptr);
    observer_.run_started(plan_.tests.size(), jobs_);
    for (dispatch(); !running_.empty() || !services_.hosts().empty(); dispatch()) {
      if (running_.empty()) services_.wind_down();
      for (Pool::Event& event : pool_.wait(kTick)) handle(std::move(event));
      if (interrupt_count() > 0) pool_.cancel();
      if (interrupt_count() > 1) abandon_everything();
      if (Clock::now() < next_tick) continue;
      next_tick = Clock::now() + kTick;
      observer_.tick();
      if (options_.should_stop && options_.should_stop()) stop_early();
      watch_for_stalls();
    }
    report_failed_services();
    run_.signal = interrupting_signal();
    run_.seconds = seconds_so_far();
    return std::move(run_);
  }

 private:
  struct Running {
    std::size_t test;
    double start;
    std::size_t slot;
  };

  std::vector<Admission> admit_all(const World& world) {
    std::vector<Admission> admissions(plan_.tests.size());
    for (std::size_t i = 0; i < admissions.size() && interrupting_signal() == 0; ++i) {
      Traits traits = read_traits(*plan_.tests[i], world, plan_.code);
      if (!traits.fault) {
        admissions[i] = {traits.is_serial, std::move(traits.locks),
                         options_.expected_seconds.empty() ? 0 : options_.expected_seconds[i]};
        continue;
      }
      Treatment refusal = treatment_of(i);
      if (!refusal.instead)
        refusal.instead = {.status = Status::Error, .findings = {*traits.fault}};
      refusal.is_suppressed = false;
      refusal.remarks_on_failure.clear();
      refused_[i] = std::move(refusal);
    }
    return admissions;
  }

  double seconds_so_far() const {
    return std::chrono::duration<double>(Clock::now() - start_).count();
  }

  const Treatment& treatment_of(std::size_t test) const {
    static const Treatment plain;
    if (const auto refusal = refused_.find(test); refusal != refused_.end()) return refusal->second;
    return options_.treatments.empty() ? plain : options_.treatments[test];
  }

  bool is_stopping() const { return has_stopped_early_ || interrupting_signal() != 0; }

  void stop_early() {
    has_stopped_early_ = true;
    pool_.cancel();
  }

  void dispatch() {
    // A test keeps its place and its locks from one attempt to the next.
    while (!repeats_.empty() || (running_.size() < jobs_ && !is_stopping())) {
      if (!repeats_.empty()) {
        const std::size_t test = repeats_.back();
        repeats_.pop_back();
        is_stopping() ? finish(test, true) : start_attempt(test);
      } else if (const auto test = queue_.next()) {
        observer_.test_started(plan_.tests[*test]->identity);
        start_test(*test);
      } else {
        return;
      }
    }
  }

  void start_test(std::size_t test) {
    const auto& instead = treatment_of(test).instead;
    if (!instead) return start_attempt(test);
    run_.tests[test].attempts.push_back(*instead);
    run_.tests[test].attempts.back().start = seconds_so_far();
    finish(test, false);
  }

  void start_attempt(std::size_t test) {
    try {
      if (idle_.empty()) idle_.push_back(pool_.hire());
    } catch (const std::system_error& error) {
      return take_attempt(test, error_at(plan_.tests[test]->identity.span, "error", error.what()));
    }
    running_[idle_.back()] = {test, seconds_so_far(), pool_.slot_of(idle_.back())};
    pool_.send(idle_.back(), {.kind = Kind::RunTest, .number = test});
    idle_.pop_back();
  }

  void handle(Pool::Event event) {
    const WorkerId worker = event.from;
    if (!event.message) {
      lose(worker, "the process that was running this was killed, so it has no verdict");
      return;
    }
    Message& message = *event.message;
    switch (message.kind) {
      case Kind::Claim: claims_.claim(worker, message.key, message.number != 0); break;
      case Kind::Settle: claims_.settle(message.key, std::move(message.result)); break;
      case Kind::Need: services_.need(worker, message.service); break;
      case Kind::Alive: services_.alive(worker, std::move(message)); break;
      default:
        const bool is_reusable = message.number == 0 && running_.contains(worker);
        conclude(worker, std::move(message.result));
        is_reusable ? idle_.push_back(worker) : pool_.dismiss(worker);
    }
  }

  std::vector<WorkerId> busy_workers() const {
    std::vector<WorkerId> busy = services_.hosts();
    for (const auto& entry : running_) busy.push_back(entry.first);
    return busy;
  }

  void conclude(WorkerId worker, AttemptResult result) {
    quiet_ticks_.erase(worker);
    if (const auto held = running_.extract(worker)) {
      result.start = held.mapped().start;
      result.slot = held.mapped().slot;
      take_attempt(held.mapped().test, std::move(result));
    } else {
      services_.ended(worker, std::move(result));
    }
  }

  void report_failed_services() {
    for (auto& [service, result] : services_.unheard_failures()) {
      const auto identity = std::make_shared<TestIdentity>(
          TestIdentity{"service." + service->name, "service", service->name, service->span});
      run_.services.push_back(identity);
      run_.tests.push_back({identity.get(), result.status, {std::move(result)}});
      observer_.test_started(*identity);
      observer_.test_finished(run_.tests.back());
    }
  }

  void take_attempt(std::size_t test, AttemptResult attempt) {
    std::vector<AttemptResult>& attempts = run_.tests[test].attempts;
    attempts.push_back(std::move(attempt));
    wants_another(treatment_of(test), attempts, retry_budget_) ? repeats_.push_back(test)
                                                               : finish(test, false);
  }

  void finish(std::size_t test, bool was_cut_short) {
    TestResult& result = run_.tests[test];
    decide(treatment_of(test), was_cut_short, result);
    if (options_.fails_fast && result.fails_run() && !result.awaits_update()) stop_early();
    queue_.finished(test);
    observer_.test_finished(result);
  }

  void lose(WorkerId worker, const std::string& why) {
    const bool was_busy = std::ranges::count(busy_workers(), worker) > 0;
    if (!was_busy && std::erase(idle_, worker) == 0) return;
    pool_.dismiss(worker);
    if (!was_busy) return;
    const auto held = running_.find(worker);
    const AttemptResult result =
        error_at(held == running_.end() ? Span{} : plan_.tests[held->second.test]->identity.span,
                 "error", why);
    claims_.abandon(worker, result);
    conclude(worker, result);
  }

  // A second Ctrl-C does not wait for clean-ups.
  void abandon_everything() {
    for (const WorkerId worker : busy_workers()) {
      pool_.dismiss(worker);
      conclude(worker, {.status = Status::Cancelled});
    }
  }

  // Counted in ticks, so that time during which tspec itself was suspended does not count.
  void watch_for_stalls() {
    if (options_.attempt.echo >= 0) return;  // it may be waiting for the user's terminal
    for (const WorkerId worker : busy_workers()) {
      int& quiet = quiet_ticks_[worker];
      quiet = pool_.has_stirred(worker) ? 0 : quiet + 1;
      if (quiet * kTick <= options_.stall_limit) continue;
      lose(worker, fmt::format("the process that was running this was stuck for {}",
                               format_duration(options_.stall_limit)));
    }
  }

  const Plan& plan_;
  const RunOptions& options_;
  Observer& observer_;
  std::size_t jobs_;
  std::map<std::size_t, Treatment> refused_;  // whose traits had no value
  Queue queue_;
  Pool pool_;
  Claims claims_{pool_};
  Services services_{pool_};
  RunResult run_;
  Clock::time_point start_ = Clock::now();
  std::map<WorkerId, Running> running_;
  std::vector<std::size_t> repeats_;
  std::size_t retry_budget_ = options_.retry_budget;
  std::vector<WorkerId> idle_;
  std::map<WorkerId, int> quiet_ticks_;
  bool has_stopped_early_ = false;
};

}  // namespace

RunResult run_plan(const Plan& plan, const World& world, const RunOptions& options,
                   Observer& observer) {
  return Dispatcher(plan, world, options, observer).run();
}

}  // namespace tspec

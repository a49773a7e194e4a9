// Hands a plan's tests to workers, and decides on retries. It alone holds the run's state, and it
// starts no command itself.
#include "runtime/scheduling/executor.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <system_error>

#include "runtime/policy/traits.hpp"
#include "runtime/scheduling/claims.hpp"
#include "runtime/scheduling/interrupts.hpp"
#include "runtime/scheduling/queue.hpp"
#include "runtime/scheduling/services.hpp"

namespace tspec {
namespace {

constexpr std::chrono::milliseconds kTick{100};
constexpr std::chrono::milliseconds kWaitForSource{25};

AttemptResult error_at(Span span, std::string kind, std::string message) {
  return {.status = Status::Error, .findings = {{std::move(kind), span, std::move(message)}}};
}

class Dispatcher {
 public:
  Dispatcher(const Plan& plan, const RunOptions& options, std::size_t jobs, Workers& workers,
             Observer& observer)
      : plan_(plan), options_(options), observer_(observer), jobs_(jobs), workers_(workers) {}

  RunResult run() {
    auto next_tick = start_ + kTick;
    observer_.run_started(plan_.tests.size(), jobs_);
    for (start_tests(); has_tests() || !services_.hosts().empty(); start_tests()) {
      if (!has_tests()) services_.wind_down();
      if (options_.attempt.spare_jobs && !running_.empty())
        *options_.attempt.spare_jobs = options_.jobs / running_.size() - 1;
      for (Workers::Event& event : workers_.wait(longest_wait())) handle(std::move(event));
      if (interrupt_count() > 0) workers_.cancel();
      if (interrupt_count() > 1) abandon_everything();
      if (workers_.now() < next_tick) continue;
      next_tick = workers_.now() + kTick;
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

  std::vector<Admission> admit_all() {
    std::vector<Admission> admissions(plan_.tests.size());
    for (std::size_t i = 0; i < admissions.size(); ++i) {
      const Traits& traits = *plan_.tests[i]->traits;
      if (!traits.fault) {
        admissions[i] = {traits.is_serial, traits.locks,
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
    return std::chrono::duration<double>(workers_.now() - start_).count();
  }

  const Treatment& treatment_of(std::size_t test) const {
    static const Treatment plain;
    if (const auto refusal = refused_.find(test); refusal != refused_.end()) return refusal->second;
    return options_.treatments.empty() ? plain : options_.treatments[test];
  }

  bool is_stopping() const { return has_stopped_early_ || interrupting_signal() != 0; }

  void stop_early() {
    has_stopped_early_ = true;
    workers_.cancel();
  }

  bool awaits_source() const {
    return options_.source && !is_stopping() && options_.source->may_have_more();
  }

  bool has_tests() const { return !running_.empty() || awaits_source(); }

  std::chrono::milliseconds longest_wait() const {
    return awaits_source() && running_.size() < jobs_ ? kWaitForSource : kTick;
  }

  void start_tests() {
    start_queued_tests();
    while (options_.source) {
      const std::size_t free_slots = is_stopping() ? 0 : jobs_ - std::min(jobs_, queue_.size());
      const std::vector<std::size_t> tests = options_.source->take(free_slots);
      if (tests.empty()) return;
      for (const std::size_t test : tests) queue_.add(test);
      start_queued_tests();
    }
  }

  void start_queued_tests() {
    // A test keeps its place and its locks from one attempt to the next.
    while (!repeats_.empty() || (running_.size() < jobs_ && !is_stopping())) {
      if (!repeats_.empty()) {
        const std::size_t test = repeats_.back();
        repeats_.pop_back();
        is_stopping() ? finish(test, true) : start_attempt(test);
      } else if (const auto test = queue_.next()) {
        observer_.test_started(run_.tests[*test].test);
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
      if (idle_.empty()) idle_.push_back(workers_.start());
    } catch (const std::system_error& error) {
      return take_attempt(test, error_at(plan_.tests[test]->identity.span, "error", error.what()));
    }
    running_[idle_.back()] = {test, seconds_so_far(), workers_.slot_of(idle_.back())};
    workers_.send(idle_.back(), message::RunTest{test});
    idle_.pop_back();
  }

  void handle(Workers::Event event) {
    const WorkerId worker = event.from;
    if (!event.message) {
      lose(worker, "the process that was running this was killed, so it has no verdict");
      return;
    }
    std::visit([&](auto& message) { handle(worker, std::move(message)); }, *event.message);
  }

  void handle(WorkerId worker, const message::Claim& claim) {
    if (options_.source && claim.runs_alone) options_.source->build_claimed(claim.work);
    claims_.claim(worker, claim.work, claim.runs_alone);
  }
  void handle(WorkerId /*worker*/, message::WorkDone done) {
    if (options_.source) options_.source->work_done(done.work);
    claims_.settle(done.work, std::move(done.result));
  }
  void handle(WorkerId worker, message::Need need) { services_.need(worker, need.service); }
  void handle(WorkerId /*worker*/, const message::ServiceState& state) { services_.alive(state); }
  void handle(WorkerId worker, message::Finished finished) {
    const bool is_reusable = !finished.has_leftovers && running_.contains(worker);
    conclude(worker, std::move(finished.result));
    is_reusable ? idle_.push_back(worker) : workers_.kill(worker);
  }

  std::vector<WorkerId> busy_workers() const {
    std::vector<WorkerId> busy = services_.hosts();
    for (const auto& entry : running_) busy.push_back(entry.first);
    return busy;
  }

  void conclude(WorkerId worker, AttemptResult result) {
    quiet_ticks_.erase(worker);
    Footprint footprint = std::exchange(result.footprint, {});
    FootprintSink* sink = footprint.is_observed ? options_.footprints : nullptr;
    if (const auto held = running_.extract(worker)) {
      if (sink) sink->take(*plan_.tests[held.mapped().test], std::move(footprint));
      result.start = held.mapped().start;
      result.slot = held.mapped().slot;
      take_attempt(held.mapped().test, std::move(result));
    } else {
      const Procedure& service = services_.ended(worker, std::move(result));
      if (sink) sink->take(service, std::move(footprint));
    }
  }

  void report_failed_services() {
    for (auto& [service, result] : services_.unheard_failures()) {
      const std::string& name = service->name;
      run_.tests.push_back({.test = {"service." + name, "service", name, service->span, {}, true},
                            .status = result.status,
                            .attempts = {std::move(result)},
                            .rerun_command = rerun_command({})});
      observer_.test_started(run_.tests.back().test);
      observer_.test_finished(run_.tests.back());
    }
  }

  std::string rerun_command(const TestIdentity& test) const {
    return options_.attempt.rerun_command ? options_.attempt.rerun_command(test, "") : "";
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
    if (result.status != Status::Pass)
      result.rerun_command = rerun_command(plan_.tests[test]->identity);
    if (options_.source) options_.source->finished(test, result);
    if (options_.fails_fast && result.fails_run() && !result.awaits_update()) stop_early();
    queue_.finished(test);
    services_.test_finished(*plan_.tests[test]);
    observer_.test_finished(result);
  }

  void lose(WorkerId worker, const std::string& why) {
    const bool was_busy = std::ranges::count(busy_workers(), worker) > 0;
    if (!was_busy && std::erase(idle_, worker) == 0) return;
    workers_.kill(worker);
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
      workers_.kill(worker);
      conclude(worker, {.status = Status::Cancelled});
    }
  }

  // Counted in ticks, so that time during which tspec itself was suspended does not count.
  void watch_for_stalls() {
    if (options_.attempt.echo >= 0) return;  // it may be waiting for the user's terminal
    for (const WorkerId worker : busy_workers()) {
      int& quiet = quiet_ticks_[worker];
      quiet = workers_.take_heartbeat(worker) ? 0 : quiet + 1;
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
  Queue queue_{admit_all(), jobs_, options_.source != nullptr};
  Workers& workers_;
  Claims claims_{workers_};
  Services services_{workers_, plan_};
  RunResult run_ = unstarted_run(plan_);
  Clock::time_point start_ = workers_.now();
  std::map<WorkerId, Running> running_;
  std::vector<std::size_t> repeats_;
  std::size_t retry_budget_ = options_.retry_budget;
  std::vector<WorkerId> idle_;
  std::map<WorkerId, int> quiet_ticks_;
  bool has_stopped_early_ = false;
};

}  // namespace

RunResult dispatch(const Plan& plan, const RunOptions& options, std::size_t jobs, Workers& workers,
                   Observer& observer) {
  return Dispatcher(plan, options, jobs, workers, observer).run();
}

}  // namespace tspec

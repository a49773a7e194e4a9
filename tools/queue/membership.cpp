#include "tools/queue/membership.hpp"

#include "base/ranges.hpp"
#include "base/visible.hpp"
#include "runtime/plan/operations.hpp"
#include "tools/queue/reruns.hpp"
#include "tools/reports/formats.hpp"
#include "tools/reports/json_reader.hpp"

namespace tspec::queue {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t kFatalLosses = 2;
constexpr auto kBetweenPolls = 50ms;

TestResult unstarted(const Test& test) { return unstarted_run({.tests = {&test}}).tests[0]; }

// Like any report that awaits services, this is void unless the service does end well.
TestResult recovered_service(const TestResult& earlier, const ResultsByTest& tests,
                             const Treatment& treatment) {
  const bool was_used = std::ranges::any_of(tests, [](const auto& entry) {
    return entry.second.status == Status::Pass || entry.second.status == Status::Flaky;
  });
  if (!was_used) return earlier;
  TestResult result{earlier.test, Status::Pass, {{.status = Status::Pass}}};
  add_earlier_failure(earlier, {.fails_on_flaky = treatment.fails_on_flaky}, result);
  return result;
}

}  // namespace

bool UnitReporting::is_failure(const TestResult& result) const {
  return result.fails_run() || result.status == Status::Cancelled ||
         (skips_fail && result.status == Status::Skip);
}

Membership::Membership(SharedQueue& queue, const UnitReporting& reporting, const Plan& plan,
                       const RunOptions& options, Observer& observer, ResultsByTest& counted)
    : queue_(queue),
      reporting_(reporting),
      plan_(plan),
      options_(options),
      observer_(observer),
      counted_(counted) {}

std::vector<std::size_t> Membership::take(std::size_t free_slots) {
  queue_.data().look();
  std::vector<std::size_t> tests;
  const std::size_t wanted = may_have_more() ? free_slots : 0;
  const Clock::duration pause =
      wanted > 0 ? kBetweenPolls
                 : std::min<std::chrono::milliseconds>(queue_.place().lease / 5, 1s);
  if (error_ || (unsent_.empty() && Clock::now() < last_exchange_ + pause)) return tests;
  try {
    exchange(wanted, tests);
    while (tests.empty() && !unsent_.empty()) exchange(wanted, tests);
  } catch (const std::exception&) {
    // The running tests must be stopped and cleaned up first.
    error_ = std::current_exception();
    return {};
  }
  return tests;
}

void Membership::exchange(std::size_t wanted, std::vector<std::size_t>& tests) {
  const std::vector<UnitReport> reports = std::exchange(unsent_, {});
  Exchange answer = queue_.exchange(reports, wanted);
  last_exchange_ = Clock::now();
  count_results(reports);
  is_complete_ |= answer.is_complete;
  is_halted_ |= answer.is_halted && !is_complete_;
  for (Assignment& assignment : answer.units) hold(std::move(assignment), tests);
}

void Membership::hold(Assignment assignment, std::vector<std::size_t>& tests) {
  const UnitId id = assignment.id;
  HeldUnit& held = held_[id] = {std::move(assignment)};
  if (const std::string& failure = held.assignment.failure; !failure.empty()) {
    for (TestResult& result : read_json_report("a result in the queue", failure).tests)
      held.earlier[result.test.id] = result;
  }
  for (const std::size_t test : reporting_.units.at(id)) {
    unit_of_test_[test] = id;
    held.assignment.losses >= kFatalLosses ? blame_for_lost_jobs(test) : tests.push_back(test);
  }
}

void Membership::blame_for_lost_jobs(std::size_t test) {
  const TestIdentity& identity = plan_.tests[test]->identity;
  TestResult result = unstarted(*plan_.tests[test]);
  result.status = Status::Error;
  result.attempts = {
      {.status = Status::Error,
       .findings = {{"queue", identity.span, "two jobs died or stalled while they ran this"}}}};
  result.rerun_command = options_.attempt.rerun_command(identity, "");
  finished(test, result);
  observer_.test_started(result.test);
  observer_.test_finished(result);
}

void Membership::finished(std::size_t test, TestResult& result) {
  const UnitId id = unit_of_test_.at(test);
  HeldUnit& held = held_.at(id);
  if (held.assignment.losses == 1) result.remarks.emplace_back("ran again, after its job was lost");
  if (const auto earlier = held.earlier.find(visible(result.test.id));
      earlier != held.earlier.end())
    add_earlier_failure(earlier->second, options_.treatments.at(test), result);
  if (result.status == Status::Cancelled) return;
  result.hash = reporting_.hash_of(*plan_.tests[test]);
  held.results[test] = result;
  if (held.results.size() == reporting_.units[id].size()) unsent_.push_back(report_of(id, {}));
}

// A unit that was cut short keeps what an earlier report said of the tests that did not run.
std::vector<TestResult> Membership::results_of(UnitId id) const {
  const HeldUnit& held = held_.at(id);
  return mapped(reporting_.units[id], [&](std::size_t test) {
    if (const auto own = held.results.find(test); own != held.results.end()) return own->second;
    const auto earlier = held.earlier.find(visible(plan_.tests[test]->identity.id));
    return earlier != held.earlier.end() ? earlier->second : unstarted(*plan_.tests[test]);
  });
}

UnitReport Membership::report_of(UnitId id, const std::vector<TestResult>& failed_services) const {
  const Unit& unit = reporting_.units[id];
  RunResult run = reporting_.heading;
  run.seconds = std::difftime(std::time(nullptr), run.started_at);
  run.tests = results_of(id);
  run.tests.insert(run.tests.end(), failed_services.begin(), failed_services.end());
  for (const auto& [name, earlier] : held_.at(id).earlier) {
    if (earlier.test.is_service && std::ranges::none_of(failed_services, [&](const auto& service) {
          return visible(service.test.id) == earlier.test.id;
        }))
      run.tests.push_back(
          recovered_service(earlier, held_.at(id).results, options_.treatments.at(unit[0])));
  }
  if (reporting_.skips_fail) run = with_skips_as_errors(std::move(run));
  return {
      id,
      json_report(
          run, {.includes_passing_output = reporting_.includes_passing_output, .is_compact = true}),
      std::ranges::any_of(run.tests,
                          [&](const auto& result) { return reporting_.is_failure(result); }),
      std::ranges::count(run.tests, Status::Skip, &TestResult::status) > 0,
      reporting_.measures_coverage ||
          std::ranges::any_of(unit, [&](std::size_t test) { return !services_of(test).empty(); })};
}

std::vector<const Procedure*> Membership::services_of(std::size_t test) const {
  return services_needed_by({plan_.tests[test]->procedure});
}

void Membership::count_results(const std::vector<UnitReport>& accepted) {
  for (const UnitReport& report : accepted) {
    HeldUnit& held = held_.at(report.id);
    for (const auto& [test, result] : held.results) counted_[test] = result;
    held.is_accepted = true;
    held.has_failed = report.has_failed;
    if (!report.awaits_end) held_.erase(report.id);
  }
}

// A service that failed at its end fails each unit that used it, so that a retry reruns them all.
std::vector<UnitReport> Membership::reports_at_leaving(const RunResult& run) const {
  std::vector<TestResult> services(run.tests.begin() + std::ssize(plan_.tests), run.tests.end());
  std::vector<UnitReport> reports;
  for (const auto& [id, held] : held_) {
    std::vector<TestResult> used;
    for (TestResult& service : services) {
      const auto needs_it = [&](const auto& entry) {
        return std::ranges::count(services_of(entry.first), service.test.name, &Procedure::name) >
               0;
      };
      if (std::ranges::none_of(held.results, needs_it)) continue;
      used.push_back(service);
      service.attempts[0].logs.clear();  // once is enough
    }
    const bool is_decided = held.results.size() == reporting_.units[id].size() ||
                            std::ranges::any_of(held.results, [](const auto& entry) {
                              return entry.second.fails_run();
                            });
    if (!used.empty() || (!held.is_accepted && is_decided)) reports.push_back(report_of(id, used));
  }
  return reports;
}

void Membership::forget_unconfirmed() {
  for (const auto& [id, held] : held_) {
    if (held.has_failed) continue;
    for (const auto& entry : held.results) counted_.erase(entry.first);
  }
}

std::vector<UnitId> Membership::leave(const RunResult& run) try {
  if (error_) std::rethrow_exception(error_);
  const bool has_failed_fast = options_.fails_fast && tally(run).failed > 0;
  const bool saw_end = is_complete_ && !is_halted_ && !has_failed_fast && run.signal == 0;
  const std::vector<UnitReport> reports = reports_at_leaving(run);
  std::vector<UnitId> failed = queue_.leave(reports, saw_end);
  count_results(reports);
  if (!saw_end) forget_unconfirmed();
  return failed;
} catch (const JobDropped&) {
  forget_unconfirmed();
  throw;
}

}  // namespace tspec::queue

// The dispatcher, with workers that start no process and a clock that moves only when it waits.
#include "runtime/scheduling/executor.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <deque>

#include "runtime/plan/operations.hpp"

namespace tspec {
namespace {

using namespace std::chrono_literals;
using enum Status;
using testing::ElementsAre;
using testing::HasSubstr;

class FakeWorkers : public Workers {
 public:
  // Tests say here how each order is answered.
  std::function<void(WorkerId, const ToWorker&)> on_order;
  std::vector<std::string> log;
  std::set<WorkerId> silent;
  bool can_start = true;

  void reply(WorkerId from, std::chrono::milliseconds after, std::optional<FromWorker> message) {
    due_.emplace(now_ + after, Event{from, std::move(message)});
  }
  void note(std::string_view what) {
    log.push_back(fmt::format("{} {}", now_.time_since_epoch() / 1ms, what));
  }

  WorkerId start() override {
    if (!can_start) throw std::system_error(EAGAIN, std::generic_category(), "cannot fork");
    return started_++;
  }
  void kill(WorkerId id) override {
    std::erase_if(due_, [&](const auto& entry) { return entry.second.from == id; });
  }
  std::size_t slot_of(WorkerId id) const override { return id; }
  void send(WorkerId id, const ToWorker& message) override { on_order(id, message); }
  void cancel() override {
    for (auto& entry : std::exchange(due_, {}))
      reply(entry.second.from, 1ms, message::Finished{{.status = Cancelled}});
  }
  std::vector<Event> wait(std::chrono::milliseconds limit) override {
    now_ = due_.empty() ? now_ + limit : std::min(now_ + limit, due_.begin()->first);
    if (now_.time_since_epoch() > 1h) throw std::logic_error("the run does not end");
    if (due_.empty() || due_.begin()->first > now_) return {};
    return {std::move(due_.extract(due_.begin()).mapped())};
  }
  bool take_heartbeat(WorkerId id) override { return !silent.contains(id); }
  Clock::time_point now() const override { return now_; }

 private:
  std::multimap<Clock::time_point, Event> due_;
  Clock::time_point now_;
  WorkerId started_ = 0;
};

class Dispatching : public testing::Test {
 protected:
  // Its attempts take `time` each and end as listed; the last ending goes on for ever.
  void add(std::chrono::milliseconds time, std::deque<Status> endings, Traits traits = {}) {
    plan.tests.push_back(&tests.emplace_back(
        tspec::Test{.identity = {.id = std::string(1, static_cast<char>('a' + tests.size()))},
                    .procedure = &procedure,
                    .traits = std::make_shared<Traits>(std::move(traits))}));
    scripts.emplace_back(time, std::move(endings));
  }

  void run_attempt(WorkerId worker, TestId test) {
    auto& [time, endings] = scripts[test];
    workers.note(tests[test].identity.id);
    workers.reply(worker, time, message::Finished{{.status = endings.front()}});
    if (endings.size() > 1) endings.pop_front();
  }

  // `intercept` may take an order in place of the scripts.
  std::vector<Status> run(std::size_t jobs,
                          const std::function<bool(WorkerId, const ToWorker&)>& intercept = {}) {
    workers.on_order = [&](WorkerId worker, const ToWorker& order) {
      if (!intercept || !intercept(worker, order))
        run_attempt(worker, std::get<message::RunTest>(order).test);
    };
    Observer nobody;
    result = dispatch(plan, options, jobs, workers, nobody);
    std::vector<Status> statuses(result.tests.size());
    std::ranges::transform(result.tests, statuses.begin(), &TestResult::status);
    return statuses;
  }

  const std::string& cause_of(std::size_t test) const {
    return result.tests.at(test).attempts.at(0).findings.at(0).message;
  }

  Procedure procedure;
  std::deque<tspec::Test> tests;
  std::vector<std::pair<std::chrono::milliseconds, std::deque<Status>>> scripts;
  Plan plan;
  RunOptions options;
  FakeWorkers workers;
  RunResult result;
};

TEST_F(Dispatching, FillsEachJobAsSoonAsItIsFree) {
  for (const auto time : {300ms, 100ms, 100ms, 50ms}) add(time, {Pass});
  EXPECT_THAT(run(2), testing::Each(Pass));
  EXPECT_THAT(workers.log, ElementsAre("0 a", "0 b", "100 c", "200 d"));
  EXPECT_DOUBLE_EQ(result.seconds, 0.3);
  EXPECT_DOUBLE_EQ(result.tests[3].attempts.at(0).start, 0.2);
}

TEST_F(Dispatching, KeepsALockThroughRetriesAndRunsSerialTestsAlone) {
  add(10ms, {Pass}, {.is_serial = true});
  add(100ms, {Fail, Pass}, {.locks = {"port"}});
  add(100ms, {Pass}, {.locks = {"port"}});
  options.treatments = {{}, {.more_attempts = 1, .free_retries = 1}, {}};
  EXPECT_THAT(run(3), ElementsAre(Pass, Flaky, Pass));
  EXPECT_THAT(workers.log, ElementsAre("0 b", "100 b", "200 c", "300 a"));
}

TEST_F(Dispatching, SharesOneBudgetOfAutomaticRetries) {
  add(10ms, {Fail});
  add(10ms, {Fail, Pass});
  options.treatments.assign(2, {.more_attempts = 5});
  options.retry_budget = 2;
  EXPECT_THAT(run(1), ElementsAre(Fail, Fail));
  EXPECT_THAT(workers.log, ElementsAre("0 a", "10 a", "20 a", "30 b"));
}

TEST_F(Dispatching, FailingFastCancelsWhatRunsAndStartsNoMore) {
  add(10ms, {Fail});
  add(1min, {Pass});
  add(10ms, {Pass});
  options.fails_fast = true;
  EXPECT_THAT(run(2), ElementsAre(Fail, Cancelled, Cancelled));
  EXPECT_THAT(workers.log, ElementsAre("0 a", "0 b"));
}

TEST_F(Dispatching, ATestWhoseWorkerDiesOrStallsIsAnErrorButASlowOneIsNot) {
  for (int i = 0; i < 4; ++i) add(10min, {Pass});
  const auto intercept = [&](WorkerId worker, const ToWorker& order) {
    const TestId test = std::get<message::RunTest>(order).test;
    if (test == 0) workers.reply(worker, 5ms, std::nullopt);
    if (test == 1) workers.silent.insert(worker);
    return test < 2;
  };
  EXPECT_THAT(run(2, intercept), ElementsAre(Error, Error, Pass, Pass));
  EXPECT_THAT(cause_of(0), HasSubstr("killed"));
  EXPECT_THAT(cause_of(1), HasSubstr("stuck"));
  EXPECT_THAT(workers.log, ElementsAre("5 c", testing::StartsWith("601")));
}

TEST_F(Dispatching, NeitherAFaultyTraitNorAFailedForkPasses) {
  add(10ms, {Pass}, {.fault = Finding{.message = "no value"}});
  add(10ms, {Pass});
  workers.can_start = false;
  EXPECT_THAT(run(1), ElementsAre(Error, Error));
  EXPECT_EQ(cause_of(0), "no value");
  EXPECT_THAT(cause_of(1), HasSubstr("cannot fork"));
}

TEST_F(Dispatching, ThoseWhoWaitForSharedWorkHearThatItsWorkerDied) {
  add(10ms, {Pass});
  add(10ms, {Pass});
  const auto intercept = [&](WorkerId worker, const ToWorker& order) {
    if (std::holds_alternative<message::RunTest>(order))
      workers.reply(worker, 1ms, message::Claim{"make"});
    if (std::holds_alternative<message::Proceed>(order)) {
      workers.note("builds");
      workers.reply(worker, 50ms, std::nullopt);
    }
    if (const auto* done = std::get_if<message::WorkDone>(&order))
      workers.reply(worker, 1ms, message::Finished{done->result});
    return true;
  };
  EXPECT_THAT(run(2, intercept), ElementsAre(Error, Error));
  EXPECT_THAT(workers.log, ElementsAre("1 builds"));
}

TEST_F(Dispatching, AServiceStartsOnceAndItsFailureAtTheEndCounts) {
  const Procedure service{.id = 7, .name = "db"};
  NeedStep need;
  need.op = NeedStep::kOp;
  need.service = &service;
  procedure.steps = {&need};
  add(10ms, {Pass});
  add(10ms, {Pass});
  const auto intercept = [&](WorkerId worker, const ToWorker& order) {
    const auto answer_to = [&]<typename Order>(const Order&, FromWorker answer) {
      if (std::holds_alternative<Order>(order)) workers.reply(worker, 10ms, std::move(answer));
    };
    if (std::holds_alternative<message::RunService>(order)) workers.note("starts");
    answer_to(message::RunTest{}, message::Need{7});
    answer_to(message::RunService{}, message::ServiceState{7});
    answer_to(message::Ping{}, message::ServiceState{7});
    answer_to(message::ServiceState{}, message::Finished{{.status = Pass}});
    answer_to(message::StopService{}, message::Finished{{.status = Fail}});
    return true;
  };
  EXPECT_THAT(run(1, intercept), ElementsAre(Pass, Pass, Fail));
  EXPECT_THAT(workers.log, ElementsAre("10 starts"));
  EXPECT_EQ(result.tests[2].test.id, "service.db");
}

}  // namespace
}  // namespace tspec

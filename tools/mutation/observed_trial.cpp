#include "tools/mutation/observed_trial.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "base/ranges.hpp"
#include "runtime/process/serialization.hpp"

namespace tspec::mutation {
namespace {

struct SentTest {
  Status status = Status::Cancelled;
  double seconds = 0;
  std::string command;
  std::vector<Log> logs;
};

SentTest to_sent(const TestResult& result) {
  if (result.attempts.empty()) return {result.status};
  const AttemptResult& last = result.attempts.back();
  return {result.status, last.seconds, last.command, last.logs};
}

TestResult from_sent(const SentTest& sent) {
  return {.status = sent.status,
          .attempts = {{.seconds = sent.seconds, .command = sent.command, .logs = sent.logs}}};
}

struct SentTrial {
  std::string error;
  std::vector<SentTest> tests;
  std::optional<Failure> failure;
  std::int64_t most_memory = 0;
};

using TrialChannel = Channel<SentTrial, SentTrial>;

[[noreturn]] void run_in_fork(const std::function<Trial()>& run, TrialChannel channel) {
  SentTrial sent;
  try {
    submit_to_observer(channel.fd());
    Trial trial = run();
    sent = {"", mapped(trial.run.tests, to_sent), std::move(trial.failure), trial.most_memory};
  } catch (const std::exception& error) {
    sent.error = error.what();
  }
  leave_observer();
  channel.send(sent);
  _exit(0);
}

bool has_ended(pid_t child) {
  siginfo_t end{};
  waitid(P_PID, child, &end, WEXITED | WNOHANG | WNOWAIT);
  return end.si_pid != 0;
}

}  // namespace

ObservedTrial observe_trial(const std::function<Trial()>& run, const std::function<void()>& tick,
                            JobBounds bounds) {
  auto [near, far] = Socket::make_pair();
  // A filter cannot be taken off, and would slow all later tests.
  const pid_t child = checked(fork(), "cannot start a process");
  if (child == 0) {
    near.close();
    run_in_fork(run, TrialChannel(std::move(far)));
  }
  far.close();
  TrialChannel channel(std::move(near));
  OutsideListener listener(std::move(bounds));
  CallObserver observer(channel.fd());
  for (unsigned calls = 1; !observer.has_left(); ++calls) {
    if (observer.pass_call(listener) && calls % 64 != 0) continue;
    tick();
    if (has_ended(child)) break;
  }
  std::optional<SentTrial> sent = channel.receive(observer.has_left());
  kill(child, SIGKILL);
  TEMP_FAILURE_RETRY(waitpid(child, nullptr, 0));
  if (!sent) throw std::runtime_error("a job was killed");
  if (!sent->error.empty()) throw std::runtime_error(sent->error);
  return {{{.tests = mapped(sent->tests, from_sent)}, std::move(sent->failure), sent->most_memory},
          listener.take(),
          observer.has_missed_call()};
}

}  // namespace tspec::mutation

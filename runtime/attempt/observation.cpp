// An observed attempt goes on in a fork of the worker, which sends back the verdict. Meanwhile the
// worker looks at its system calls, and at those of all that it starts.
#include <sys/wait.h>
#include <unistd.h>

#include "runtime/attempt/steps.hpp"
#include "runtime/observing/recorder.hpp"

namespace tspec::steps {
namespace {

std::chrono::microseconds own_processor_time() {
  return std::chrono::microseconds(std::clock() * (1'000'000 / CLOCKS_PER_SEC));
}

void watch(Execution& execution, ResultChannel& channel, pid_t child) {
  Attempt& attempt = execution.attempt;
  const Clock::time_point start = Clock::now();
  const auto time_before = own_processor_time();
  CallObserver observer(channel.fd());
  Recorder recorder(attempt.worker.world.root, attempt.worker.scratch,
                    {attempt.folder(), attempt.home(), attempt.worker.folders.shells.path()},
                    child);
  if (!attempt.worker.options.originals.empty())
    recorder.originals.emplace(attempt.worker.options.originals);
  const auto has_died = [&] {
    siginfo_t end{};
    waitid(P_PID, child, &end, WEXITED | WNOHANG | WNOWAIT);
    return end.si_pid != 0;
  };
  // Processes that outlive the fork could go on making calls for ever.
  for (unsigned calls = 1; !observer.has_left(); ++calls) {
    if ((!observer.pass_call(recorder) || calls % 64 == 0) && has_died()) break;
  }
  const auto spent = own_processor_time() - time_before;
  std::optional<ExecutionResult> result = channel.receive(observer.has_left());
  if (!result) throw std::runtime_error("the process that was running this was killed");
  if (observer.has_missed_call()) recorder.doubt("a signal came while a call was being observed");

  recorder.finish();

  const bool was_slowed = spent * 50 > Clock::now() - start;
  const bool is_timed = result->status == Status::Timeout || attempt.has_objectives();
  // A second run could meet what the first has left in a service.
  const bool can_repeat = !find_step<NeedStep>(attempt.test.procedure->steps);
  attempt.was_disturbed =
      (recorder.has_run_privileged_program && observer.withholds_privileges()) ||
      (was_slowed && attempt.settings.timeout_ok) ||
      (observer.has_missed_call() && (can_repeat || is_failure(result->status))) ||
      (is_failure(result->status) && (recorder.has_seen_sandbox || (is_timed && was_slowed)));

  Footprint& seen = recorder.footprint;
  seen.addresses.erase("port " + std::to_string(attempt.port()));
  // Of two states, the earlier one stays.
  execution.result.footprint.inputs.merge(seen.inputs);
  seen.inputs = std::move(execution.result.footprint.inputs);
  seen.inputs.merge(result->footprint.inputs);
  result->footprint = std::move(seen);
  execution.result = std::move(*result);
  attempt.is_judged = true;
}

}  // namespace

bool observe(Execution& execution) {
  Attempt& attempt = execution.attempt;
  // Chosen now, so that both sides agree on them.
  attempt.port();
  attempt.home();
  attempt.worker.folders.shells.remove();
  auto [near, far] = Socket::make_pair();
  const pid_t child = checked(fork(), "cannot start a process");
  if (child == 0) {
    near.close();
    attempt.to_observer = std::make_unique<ResultChannel>(std::move(far));
    try {
      adopt_orphans();
      submit_to_observer(attempt.to_observer->fd());
    } catch (const std::exception&) {
      _exit(1);
    }
    return true;
  }

  far.close();
  ResultChannel channel(std::move(near));
  try {
    watch(execution, channel, child);
  } catch (const std::exception& error) {
    execution.fail(Status::Error, {"error", execution.test().identity.span, error.what()});
  }
  kill(child, SIGKILL);
  waitpid(child, nullptr, 0);
  attempt.processes->stop_everything();
  return false;
}

void report_to_observer(Execution& execution) {
  leave_observer();
  execution.attempt.to_observer->send(execution.result);
  _exit(0);
}

}  // namespace tspec::steps

// An observed attempt goes on in a fork of the worker, which sends back the verdict. Meanwhile the
// worker looks at its system calls, and at those of all that it starts.
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include "runtime/attempt/steps.hpp"
#include "runtime/observing/recorder.hpp"

namespace tspec::steps {
namespace {

// Gives the time that went into looking.
Clock::duration follow(CallObserver& observer, Recorder& recorder, ResultChannel& channel,
                       std::optional<ExecutionResult>& result) {
  const std::function<void(const Access&)> see = [&](const Access& call) { recorder.see(call); };
  std::array<pollfd, 2> watched = {{{observer.fd(), POLLIN, 0}, {channel.fd(), POLLIN, 0}}};
  Clock::duration spent{};
  while (!result && !channel.is_closed()) {
    if (poll(watched.data(), watched.size(), -1) <= 0) continue;
    if (watched[1].revents) result = channel.receive();
    if (!(watched[0].revents & POLLIN)) continue;
    const Clock::time_point start = Clock::now();
    observer.pass_call(see);
    spent += Clock::now() - start;
  }
  return spent;
}

void watch(Execution& execution, ResultChannel& channel) {
  Attempt& attempt = execution.attempt;
  const Clock::time_point start = Clock::now();
  CallObserver observer(channel.fd());
  Recorder recorder(attempt.worker.world.root, attempt.worker.scratch,
                    {attempt.folder(), attempt.home(), attempt.worker.folders.shells.path()});
  std::optional<ExecutionResult> result;
  const Clock::duration spent = follow(observer, recorder, channel, result);
  if (!result) throw std::runtime_error("the process that was running this was killed");
  if (observer.has_missed_call()) recorder.doubt("a signal came while a call was being observed");

  const bool is_timed = result->status == Status::Timeout || attempt.has_objectives();
  const bool may_be_at_fault = observer.has_missed_call() || recorder.has_seen_sandbox ||
                               (is_timed && spent * 50 > Clock::now() - start);
  attempt.was_disturbed =
      (recorder.has_run_privileged_program && observer.withholds_privileges()) ||
      (is_failure(result->status) && may_be_at_fault);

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
    watch(execution, channel);
  } catch (const std::exception& error) {
    execution.fail(Status::Error, {"error", execution.test().identity.span, error.what()});
  }
  kill(child, SIGKILL);
  waitpid(child, nullptr, 0);
  attempt.processes->stop_everything();
  return false;
}

void report_to_observer(Execution& execution) {
  // Only a later call shows the observer that it has missed one.
  access("/", F_OK);
  execution.attempt.to_observer->send(execution.result);
  _exit(0);
}

}  // namespace tspec::steps

// NEW_PIDNS. The worker forks, and the copy goes on as the first process of the namespace until
// its background commands are stopped. Then it sends back the execution's result.
#include <sys/wait.h>
#include <unistd.h>

#include "base/linux/namespaces.hpp"
#include "runtime/attempt/steps.hpp"

namespace tspec::steps {
namespace {

// Set in the first process of a namespace, which runs one execution and then ends.
ResultChannel* to_outside = nullptr;

}  // namespace

bool isolate(Execution& execution, const IsolateStep& step) {
  Attempt& attempt = execution.attempt;
  // Chosen now, so that both sides agree on them.
  execution.port();
  execution.home();
  auto sockets = Socket::make_pair();
  ResultChannel outside(std::move(sockets.first));
  auto inside = std::make_unique<ResultChannel>(std::move(sockets.second));
  const pid_t child = fork_into_pid_namespace([&](const std::string& why) {
    execution.fail(Status::Error,
                   {"error", step.span, why, {{"fix", "run as root, or allow user namespaces"}}});
    inside->send(execution.result);
  });
  if (child == 0) {
    // The commands so far are the other copy's, and their handles must not be closed from here.
    [[maybe_unused]] const Supervisor* abandoned = attempt.processes.release();
    // Both copies would read from one FIFO.
    static bash::ShellFolder shells(attempt.worker.folders.shells.path() + "/namespace");
    attempt.processes = std::make_unique<Supervisor>(attempt.worker.signals, shells);
    to_outside = inside.release();
    return true;
  }

  inside.reset();
  std::optional<ExecutionResult> result;
  attempt.processes->wait_until(
      [&] { return result || (result = outside.receive()) || outside.is_closed(); },
      {.yields_to_cancel = false, .also_readable = outside.fd(), .sends_heartbeats = false});
  // Once the namespace is gone, nothing of it can look like a leak.
  waitpid(child, nullptr, 0);
  if (!result)
    return execution.fail(Status::Error, {"error", step.span, "the pid namespace was killed"});
  execution.result = std::move(*result);
  return false;
}

bool end_isolation(Execution& execution, const EndIsolationStep& /*step*/) {
  if (!to_outside) return true;
  try {
    check_lifecycle(execution, {});
    std::ranges::move(execution.helper_logs(), std::back_inserter(execution.result.logs));
    to_outside->send(execution.result);
  } catch (const std::exception&) {
    _exit(1);
  }
  _exit(0);
}

}  // namespace tspec::steps

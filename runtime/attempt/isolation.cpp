// NEW_PIDNS. The attempt forks, and the copy goes on as the first process of the namespace until
// its background commands are stopped. Then it sends back what it found.
#include <sys/wait.h>
#include <unistd.h>

#include "runtime/attempt/steps.hpp"
#include "runtime/process/pid_namespace.hpp"

namespace tspec::steps {

bool isolate(Attempt& attempt, const Step& step) {
  // Chosen now, so that both sides agree on them.
  attempt.port();
  attempt.home();
  auto [outside, inside] = Channel::make_pair();
  Channel& inner_end = inside;
  const pid_t child = fork_into_pid_namespace([&](const std::string& why) {
    const Finding finding{
        "error", step.span, why, {{"fix", "run as root, or allow user namespaces"}}};
    inner_end.send({.result = {.status = Status::Error, .findings = {finding}}});
  });
  if (child == 0) {
    // The commands so far are the other copy's, and their handles must not be closed from here.
    [[maybe_unused]] const Supervisor* abandoned = attempt.processes.release();
    // Both copies would read from one FIFO.
    static bash::ShellFolder shells(attempt.place.folders.shells.path() + "/namespace");
    attempt.processes = std::make_unique<Supervisor>(attempt.place.lifeline, shells);
    attempt.result = {.status = Status::Pass};
    attempt.to_outside = std::move(inside);
    return true;
  }

  inside.close();
  Channel& outer_end = outside;
  std::optional<Message> report;
  attempt.processes->wait_until(
      [&] { return report || (report = outer_end.receive()) || outer_end.is_closed(); },
      {.yields_to_cancel = false, .also_readable = outside.fd(), .shows_life = false});
  // Once the namespace is gone, nothing of it can look like a leak.
  waitpid(child, nullptr, 0);
  if (!report)
    return attempt.fail(Status::Error, {"error", step.span, "the pid namespace was killed"});
  attempt.has_run = report->number != 0;
  attempt.captures.insert(report->captures.begin(), report->captures.end());
  attempt.measured = {report->elapsed, report->max_rss};
  if (report->result.awaits_update)
    attempt.pending_updates = std::exchange(report->result.findings, {});
  attempt.adopt(std::move(report->result));
  return false;
}

bool end_isolation(Attempt& attempt, const Step& /*step*/) {
  if (!attempt.to_outside) return true;
  try {
    check_lifecycle(attempt, {Op::check_lifecycle});
    AttemptResult& result = attempt.result;
    result.awaits_update = attempt.is_passing();
    std::ranges::move(attempt.pending_updates, std::back_inserter(result.findings));
    std::ranges::move(attempt.helper_logs(), std::back_inserter(result.logs));
    attempt.to_outside->send({.number = attempt.has_run ? 1U : 0U,
                              .result = std::move(result),
                              .captures = {attempt.captures.begin(), attempt.captures.end()},
                              .elapsed = attempt.measured.elapsed,
                              .max_rss = attempt.measured.max_rss});
  } catch (const std::exception&) {
    _exit(1);
  }
  _exit(0);
}

}  // namespace tspec::steps

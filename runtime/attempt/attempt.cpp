#include "runtime/attempt/attempt.hpp"

#include <unistd.h>

#include "base/files.hpp"
#include "runtime/attempt/broken_secrets.hpp"
#include "runtime/attempt/explanations.hpp"
#include "runtime/attempt/steps.hpp"
#include "runtime/process/ports.hpp"

namespace tspec {

Attempt::Attempt(const WorkerContext& context, const Test& tested,
                 const std::vector<Measurement>& earlier)
    : worker(context),
      test(tested),
      earlier_samples(earlier),
      evaluator(context.world, context.code, tested, outside_, arena),
      settings(tested.procedure->steps),
      processes(std::make_unique<Supervisor>(context.signals, context.folders.shells)),
      may_be_cached_(context.options.cache &&
                     std::ranges::any_of(tested.procedure->steps, is<ReuseStep, ServeStep>)),
      folder_(context.folders.tmp.lend(context.scratch)) {
  // Those of a property are steps of its examples.
  if (const auto* search = find_step<SearchStep>(settings.steps))
    settings.mocks = find_steps<MockStep>(search->example->steps);
}

// After an exception, the fork must not go on as a second worker.
Attempt::~Attempt() {
  if (to_observer) _exit(1);
}

bool Attempt::has_objectives() const {
  return std::ranges::any_of(test.procedure->steps, is<JudgeSloStep>);
}

const std::string& Attempt::home() {
  if (home_.empty()) home_ = worker.folders.home.lend(worker.scratch);
  return home_;
}

int Attempt::port() {
  if (port_ == 0) port_ = free_port(worker.slot, worker.slots);
  return port_;
}

std::optional<ToWorker> Attempt::ask(const FromWorker& question,
                                     const std::function<bool(const ToWorker&)>& is_answer,
                                     bool yields_to_cancel) {
  WorkerChannel& channel = worker.dispatcher;
  channel.send(question);
  std::optional<ToWorker> answer;
  const auto is_answered = [&] {
    // The answer to a question that was given up on may still come.
    while ((answer = channel.receive())) {
      if (is_answer(*answer)) return true;
    }
    return channel.is_closed();
  };
  processes->wait_until(is_answered,
                        {.yields_to_cancel = yields_to_cancel, .also_readable = channel.fd()});
  return answer;
}

void Attempt::judge(Execution& execution) {
  ExecutionResult& result = execution.result;
  if (execution.is_passing() && !result.has_run) {
    execution.fail(Status::Error,
                   {"internal", test.identity.span, "tspec ended this test without running it"});
  }
  result.wanted_samples = settings.samples;
  steps::judge_known_bug(execution);
  result.awaits_update = execution.is_passing() && !result.pending_updates.empty();
  if (!result.awaits_update)
    std::erase_if(result.updates, [](const Update& update) { return !update.held; });
  for (Finding& finding : result.pending_updates) execution.fail(Status::Fail, std::move(finding));
  if (is_failure(result.status) && !result.awaits_update && !processes->commands().empty() &&
      execution.stage >= kServicesUp) {
    std::ranges::move(explain_withheld_variables(execution),
                      std::back_inserter(result.findings.front().notes));
  }
}

ExecutionResult Attempt::conclude(Execution& execution) {
  ExecutionResult& result = execution.result;
  const auto add_logs = [&] {
    std::ranges::move(execution.helper_logs(), std::back_inserter(result.logs));
  };
  if (!is_judged) judge(execution);
  if (to_observer) {
    add_logs();
    steps::report_to_observer(execution);
  }
  remove_folders(execution);
  if (!is_failure(result.status) && !worker.options.keeps_passing_logs &&
      worker.options.builds != Builds::Only) {
    result.logs.clear();
  } else if (!is_judged) {
    add_logs();
  }
  hide_broken_secrets(execution);
  result.seconds = std::chrono::duration<double>(Clock::now() - started_).count();
  return std::move(result);
}

void Attempt::remove_folders(Execution& execution) {
  AttemptResult& result = execution.result;
  const bool keeps_failed = worker.options.keeps_failed_folders;
  try {
    if (const Instrumentation* tool = worker.options.instrumentation) {
      for (const std::string* made : {&folder_, &home_}) tool->note_folder(*made);
    }
    if (keeps_failed) worker.folders.shells.remove();
    if (keeps_failed && is_failure(result.status) && !result.awaits_update && !result.property) {
      result.findings.back().notes.push_back({"kept", folder_});
      if (!home_.empty() && rmdir(home_.c_str()) != 0)
        result.findings.back().notes.push_back({"kept HOME", home_});
      return;
    }
    if (settings.program) remove_tree(program_file());
    if (!settings.mocks.empty() && access(mock_folder().c_str(), F_OK) == 0)
      remove_tree(mock_folder());
    // A service may still write to a folder that it was told of.
    const bool may_reuse = !find_step<NeedStep>(test.procedure->steps) && !keeps_failed;
    worker.folders.tmp.take_back(folder_, may_reuse);
    if (!home_.empty()) worker.folders.home.take_back(home_, may_reuse);
  } catch (const std::system_error& error) {
    result.awaits_update = false;
    execution.fail(Status::Error,
                   {"cleanup",
                    test.identity.span,
                    error.what(),
                    {{"fix", "unmount, in a CLEANUP, whatever the test mounts there"}}});
  }
}

}  // namespace tspec

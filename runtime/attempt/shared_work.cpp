// What many tests need and is done once in a run: feature probes, builds and services.
#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>

#include <functional>

#include "base/digest.hpp"
#include "base/files.hpp"
#include "base/strings.hpp"
#include "runtime/attempt/explanations.hpp"
#include "runtime/attempt/steps.hpp"
#include "runtime/attempt/variables.hpp"

namespace tspec::steps {
namespace {

// Passes if the feature is present, and is a skip if not.
AttemptResult probe(Execution& execution, const Step& step, const Template& script) {
  ShellInvocation invocation = CommandSettings().invocation(script, execution);
  invocation.launch = {.environment = users_variables(), .folder = execution.worker().world.root};
  if (const Instrumentation* tool = execution.worker().options.instrumentation)
    tool->redirect_output(invocation.launch.environment, Instrumentation::Purpose::Probe);
  return once_per_run(execution, {"FEATURE " + invocation.script}, [&](Execution& work) {
    const Command* command = run_to_end(work, step, std::move(invocation), Settings::kTimeout);
    if (command && command->exit->code != 0 && !refuse_crashed_probe(work, step, *command))
      work.skip("");
  });
}

// The lock that the tasks of a cluster build under. Without it, the attempt has been told why.
Descriptor await_turn(Execution& execution, const Step& step, const std::string& path,
                      std::chrono::nanoseconds build_limit) {
  const std::string what = "cannot lock " + path;
  Descriptor lock(checked(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600), what));
  const auto is_mine = [&] {
    const int result = flock(lock.get(), LOCK_EX | LOCK_NB);
    return (result == 0 || errno != EWOULDBLOCK) && checked(result, what) == 0;
  };
  // Other builds may come first.
  const Waited waited = execution.processes().wait_until(
      is_mine, {.deadline = Clock::now() + 4 * build_limit, .polls = true});
  if (waited == Waited::Done) return lock;
  waited == Waited::Cancelled
      ? execution.cancelled()
      : execution.fail(Status::Timeout, {"build", step.span, "other tasks are still building"});
  return {};
}

bool ask_for_service(Execution& execution, const NeedStep& need, ServiceAddress& address,
                     bool wants_log) {
  const bool is_first = execution.stage < kServicesUp;
  const auto is_answer = [&](const ToWorker& message) {
    const auto* state = std::get_if<message::ServiceState>(&message);
    return state && state->service == need.service->id;
  };
  auto answer = execution.attempt.ask(message::Need{need.service->id}, is_answer, is_first);
  if (!answer) return execution.cancelled();
  address = std::get<message::ServiceState>(*answer).address;
  AttemptResult& state = std::get<message::ServiceState>(*answer).result;
  state.command.clear();
  const Note whose{"service",
                   fmt::format("{}, needed at {}", need.service->name, need.span.location())};
  for (Finding& finding : state.findings) {
    finding.notes.push_back(whose);
    if (finding.kind != kBackgroundCrash || is_first) finding.kind = "service";
  }
  // What the service's host has seen is for this test's own settings to enforce.
  std::vector<Finding> seen = std::exchange(state.context, {});
  if (is_first) seen.clear();  // it asks again at its end
  if (!state.findings.empty() && state.findings[0].kind == kBackgroundCrash) {
    seen.push_back(std::move(state.findings[0]));
    state.findings.erase(state.findings.begin());
    if (state.findings.empty()) state.status = Status::Pass;
  } else {
    for (Finding& finding : seen) finding.notes.push_back(whose);
  }
  if (state.status == Status::Pass && !wants_log && seen.empty()) state.logs.clear();
  for (Finding& finding : seen) record_lifecycle(execution, std::move(finding));
  return execution.adopt(std::move(state));
}

}  // namespace

AttemptResult once_per_run(Execution& asker, const message::Claim& claim,
                           const std::function<void(Execution&)>& work) {
  const auto is_answer = [&](const ToWorker& message) {
    const auto* done = std::get_if<message::WorkDone>(&message);
    const auto* grant = std::get_if<message::Proceed>(&message);
    return (done && done->work == claim.work) || (grant && grant->work == claim.work);
  };
  const auto answer = asker.attempt.ask(claim, is_answer);
  if (!answer) return {.status = Status::Cancelled};
  if (const auto* done = std::get_if<message::WorkDone>(&*answer)) return done->result;

  Execution shared(asker.attempt, asker.stage);
  Supervisor& processes = shared.processes();
  const std::size_t older = processes.commands().size();
  try {
    work(shared);
  } catch (const std::exception& error) {
    shared.fail(Status::Error, {"error", {}, error.what()});
  }
  if (processes.commands().size() > older) {
    Command& command = processes.commands().back();
    // A compiler's daemon is no leak of whichever test came first.
    processes.stop({&command});
    if (command.strict) command.strict->judge(std::nullopt);
    if (is_failure(shared.result.status))
      shared.result.logs.push_back(command.streams[0].log(command.label));
    command.label.clear();
    command.streams[0].take_sanitizer_report();
  }
  if (const auto& cache = shared.worker().options.cache) cache->forget_states();
  shared.worker().dispatcher.send(message::WorkDone{claim.work, shared.result});
  return std::move(shared.result);
}

bool require_features(Execution& execution, const RequireFeaturesStep& step) {
  if (!execution.worker().options.checks_requirements) return true;
  for (const auto& [name, command] : step.features) {
    const bool is_wanted = !name.starts_with('!');
    AttemptResult found = probe(execution, step, command);
    if (found.status != Status::Pass && found.status != Status::Skip)
      return execution.adopt(std::move(found));
    if ((found.status == Status::Pass) == is_wanted) continue;
    return execution.skip(is_wanted ? fmt::format("the feature {} is missing", name)
                                    : fmt::format("the feature {} is present", name.substr(1)));
  }
  return true;
}

bool build(Execution& execution, const BuildStep& step) {
  const Builds builds = execution.worker().options.builds;
  if (builds == Builds::Skipped) return true;
  const CommandSettings settings(step.settings);
  std::vector<std::string> additions;
  settings.apply_env(additions, execution.evaluator(), kExpanded, kNeedsTest);
  ShellInvocation invocation = settings.invocation(step.command, execution);
  Launch& launch = invocation.launch;
  launch.environment = users_variables();
  launch.folder = execution.worker().world.root;
  settings.apply_env(launch.environment, execution.evaluator(), kExpanded, kNeedsTest);
  const std::chrono::nanoseconds limit =
      step.limit ? *parse_duration(execution.text(*step.limit)) : std::chrono::minutes(30);

  constexpr std::string_view kSeparator("\0", 1);
  // Builds take turns, because two of them in one tree would race.
  const message::Claim claim{
      join({invocation.script, join(launch.arguments, kSeparator), join(additions, kSeparator)},
           kSeparator),
      true};
  AttemptResult built = once_per_run(execution, claim, [&](Execution& work) {
    const std::string& shared = work.worker().options.shared_builds;
    const std::string done = shared + "/built-" + Digest().add(claim.work).hex();
    Descriptor turn;
    if (!shared.empty()) {
      turn = await_turn(work, step, shared + "/building", limit);
      if (!turn || Descriptor(open(done.c_str(), O_RDONLY | O_CLOEXEC))) return;
    }
    const Command* command = run_to_end(work, step, std::move(invocation), limit);
    if (command && command->exit->code != 0)
      work.fail(Status::Error, explain_helper(work, *command, {"build", step.span}, "the build"));
    if (command && work.is_passing() && builds == Builds::Only)
      work.result.logs.push_back(command->streams[0].log("build"));
    if (turn && work.is_passing()) create_file(done, "", 0600);
  });
  for (Finding& finding : built.findings) finding.kind = "build";
  if (!execution.adopt(std::move(built))) return false;
  if (builds != Builds::Only) return true;
  execution.result.command += step.span.location() + execution.text(step.command) + "\n";
  return &step != find_steps<BuildStep>(execution.settings().steps).back() || execution.skip("");
}

bool need(Execution& execution, const NeedStep& step) {
  for (const auto& known : execution.attempt.services) {
    if (known.first->service == step.service) return true;
  }
  ServiceAddress address;
  if (!ask_for_service(execution, step, address, false)) return false;
  execution.attempt.services.emplace_back(&step, std::move(address));
  return true;
}

// A test that passed beside a dead service has proved nothing.
bool confirm_services(Execution& execution, const ConfirmServicesStep& /*step*/) {
  if (execution.result.status == Status::Cancelled) return true;
  const bool wants_logs = !execution.is_passing() || execution.worker().options.keeps_passing_logs;
  for (auto& [step, address] : execution.attempt.services)
    ask_for_service(execution, *step, address, wants_logs);
  return true;
}

bool serve(Execution& execution, const ServeStep& step) {
  WorkerChannel& dispatcher = execution.worker().dispatcher;
  // Null if it only sets up.
  const Command* command = execution.commands.backgrounds.empty()
                               ? nullptr
                               : execution.commands.backgrounds.front().command;
  // A daemon's starter ends with 0 and leaves the service behind.
  const auto has_died = [&] {
    return command && (!command->child || (command->exit && command->exit->code != 0));
  };
  std::optional<ToWorker> order = message::Ping{};
  execution.result.has_run = true;
  // Every test is told of these, so that a lenient one cannot use one up.
  std::vector<Finding> reports;
  while (order && std::holds_alternative<message::Ping>(*order)) {
    if (command) execution.processes().settle(*command);
    if (has_died()) break;
    if (reports.empty()) reports = take_sanitizer_reports(execution);
    dispatcher.send(message::ServiceState{
        .service = execution.test().procedure->id,
        .result = {.status = Status::Pass, .context = reports, .logs = execution.helper_logs()},
        .address = {execution.port(), execution.folder()}});
    // Tests may need it for their CLEANUP, so it outlasts a cancellation until it is told to stop.
    execution.processes().wait_until(
        [&] { return (order = dispatcher.receive()) || dispatcher.is_closed() || has_died(); },
        {.yields_to_cancel = false, .also_readable = dispatcher.fd()});
  }
  if (!has_died()) return true;
  return execution.fail(Status::Fail, {std::string(kBackgroundCrash), step.span,
                                       "the service has died: it " + command->exit->describe()});
}

}  // namespace tspec::steps

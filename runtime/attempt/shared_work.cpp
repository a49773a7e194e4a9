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

using Kind = Message::Kind;

// Passes if the feature is present, and is a skip if not.
AttemptResult probe(Attempt& attempt, const Step& step, const Template& script) {
  ShellInvocation invocation = Settings{}.invocation(script, attempt);
  invocation.launch = {.environment = users_variables(), .folder = attempt.place.world.root};
  return once(attempt, {.key = "FEATURE " + invocation.script}, [&](Attempt& work) {
    const Command* command = run_to_end(work, step, std::move(invocation), Settings{}.timeout);
    if (command && command->exit->code != 0 && !refuse_crashed_probe(work, step, *command))
      work.skip("");
  });
}

// The lock that the tasks of a cluster build under. Without it, the attempt has been told why.
Descriptor await_turn(Attempt& attempt, const Step& step, const std::string& path,
                      std::chrono::nanoseconds build_limit) {
  const std::string what = "cannot lock " + path;
  Descriptor lock(checked(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600), what));
  const auto is_mine = [&] {
    const int result = flock(lock.get(), LOCK_EX | LOCK_NB);
    return (result == 0 || errno != EWOULDBLOCK) && checked(result, what) == 0;
  };
  // Other builds may come first.
  const Waited waited = attempt.processes->wait_until(
      is_mine, {.deadline = Clock::now() + 4 * build_limit, .polls = true});
  if (waited == Waited::Done) return lock;
  waited == Waited::Cancelled
      ? attempt.cancelled()
      : attempt.fail(Status::Timeout, {"build", step.span, "other tasks are still building"});
  return {};
}

bool ask_for_service(Attempt& attempt, const Step& need, ServiceAddress& address, bool wants_log) {
  const bool is_first = attempt.stage < kServicesUp;
  auto answer = attempt.ask({.kind = Kind::Need, .service = need.service}, is_first);
  if (!answer) return attempt.cancelled();
  address = answer->address;
  AttemptResult& state = answer->result;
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
  for (Finding& finding : seen) record_lifecycle(attempt, std::move(finding));
  return attempt.adopt(std::move(state));
}

}  // namespace

AttemptResult once(Attempt& asker, Message claim, const std::function<void(Attempt&)>& work) {
  claim.kind = Kind::Claim;
  const auto answer = asker.ask(claim);
  if (!answer) return {.status = Status::Cancelled};
  if (answer->kind == Kind::Answer) return answer->result;

  // Its verdict is kept apart from the asker's own, because others will get it too.
  AttemptResult own = std::exchange(asker.result, {.status = Status::Pass});
  const std::size_t older = asker.processes->commands().size();
  try {
    work(asker);
  } catch (const std::exception& error) {
    asker.fail(Status::Error, {"error", {}, error.what()});
  }
  if (asker.processes->commands().size() > older) {
    Command& command = asker.processes->commands().back();
    // A compiler's daemon is no leak of whichever test came first.
    asker.processes->stop({&command});
    if (command.strict) command.strict->judge(std::nullopt);
    if (is_failure(asker.result.status))
      asker.result.logs.push_back(command.streams[0].log(command.label));
    command.label.clear();
    command.streams[0].take_sanitizer_report();
  }
  claim.kind = Kind::Settle;
  claim.result = std::exchange(asker.result, std::move(own));
  asker.place.dispatcher.send(claim);
  return std::move(claim.result);
}

bool require_features(Attempt& attempt, const Step& step) {
  for (std::size_t i = 0; i < step.arguments.size(); i += 2) {
    const std::string name = attempt.text(step, i);
    const bool is_wanted = !name.starts_with('!');
    AttemptResult found = probe(attempt, step, step.arguments[i + 1]);
    if (found.status != Status::Pass && found.status != Status::Skip)
      return attempt.adopt(std::move(found));
    if ((found.status == Status::Pass) == is_wanted) continue;
    return attempt.skip(is_wanted ? fmt::format("the feature {} is missing", name)
                                  : fmt::format("the feature {} is present", name.substr(1)));
  }
  return true;
}

bool build(Attempt& attempt, const Step& step) {
  if (!attempt.place.options.builds) return true;
  const Settings settings = Settings::nested_in(step, attempt);
  std::vector<std::string> additions;
  settings.apply_env(additions, attempt.evaluator, kExpanded, kNeedsTest);
  ShellInvocation invocation = settings.invocation(step.arguments[0], attempt);
  Launch& launch = invocation.launch;
  launch.environment = users_variables();
  launch.folder = attempt.place.world.root;
  settings.apply_env(launch.environment, attempt.evaluator, kExpanded, kNeedsTest);
  const std::chrono::nanoseconds limit =
      step.arguments.size() > 1 ? *parse_duration(attempt.text(step, 1)) : std::chrono::minutes(30);

  constexpr std::string_view kSeparator("\0", 1);
  // Builds take turns, because two of them in one tree would race.
  const Message claim{.number = 1,
                      .key = join({invocation.script, join(launch.arguments, kSeparator),
                                   join(additions, kSeparator)},
                                  kSeparator)};
  AttemptResult built = once(attempt, claim, [&](Attempt& work) {
    const std::string& shared = work.place.options.shared_builds;
    const std::string done = shared + "/built-" + Digest().add(claim.key).hex();
    Descriptor turn;
    if (!shared.empty()) {
      turn = await_turn(work, step, shared + "/building", limit);
      if (!turn || Descriptor(open(done.c_str(), O_RDONLY | O_CLOEXEC))) return;
    }
    const Command* command = run_to_end(work, step, std::move(invocation), limit);
    if (command && command->exit->code != 0)
      work.fail(Status::Error, explain_helper(work, *command, {"build", step.span}, "the build"));
    if (turn && work.is_passing()) create_file(done, "", 0600);
  });
  for (Finding& finding : built.findings) finding.kind = "build";
  return attempt.adopt(std::move(built));
}

bool need(Attempt& attempt, const Step& step) {
  for (const auto& known : attempt.services) {
    if (known.first->service == step.service) return true;
  }
  ServiceAddress address;
  if (!ask_for_service(attempt, step, address, false)) return false;
  attempt.services.emplace_back(&step, std::move(address));
  return true;
}

// A test that passed beside a dead service has proved nothing.
bool confirm_services(Attempt& attempt, const Step& /*step*/) {
  if (attempt.result.status == Status::Cancelled) return true;
  const bool wants_logs = !attempt.is_passing() || attempt.place.options.keeps_passing_logs;
  for (auto& [step, address] : attempt.services)
    ask_for_service(attempt, *step, address, wants_logs);
  return true;
}

bool serve(Attempt& attempt, const Step& step) {
  Channel& dispatcher = attempt.place.dispatcher;
  const Command& command = *attempt.backgrounds.front().command;
  // A daemon's starter ends with 0 and leaves the service behind.
  const auto has_died = [&] { return !command.child || (command.exit && command.exit->code != 0); };
  std::optional<Message> order = Message{.kind = Kind::Ping};
  attempt.has_run = true;
  // Every test is told of these, so that a lenient one cannot use one up.
  std::vector<Finding> reports;
  while (order && order->kind == Kind::Ping) {
    attempt.processes->settle(command);
    if (has_died()) break;
    if (reports.empty()) reports = take_sanitizer_reports(attempt);
    dispatcher.send({.kind = Kind::Alive,
                     .result = {.status = Status::Pass,
                                .context = reports,
                                .logs = attempt.helper_logs(),
                                .facts = attempt.result.facts},
                     .address = {attempt.port(), attempt.folder()}});
    // Tests may need it for their CLEANUP, so it outlasts a cancellation until it is told to stop.
    attempt.processes->wait_until(
        [&] { return (order = dispatcher.receive()) || dispatcher.is_closed() || has_died(); },
        {.yields_to_cancel = false, .also_readable = dispatcher.fd()});
  }
  if (!has_died()) return true;
  return attempt.fail(Status::Fail, {std::string(kBackgroundCrash), step.span,
                                     "the service has died: it " + command.exit->describe()});
}

}  // namespace tspec::steps

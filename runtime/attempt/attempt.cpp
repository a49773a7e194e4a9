#include "runtime/attempt/attempt.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "grammar/visible.hpp"
#include "runtime/attempt/steps.hpp"
#include "runtime/process/ports.hpp"
#include "runtime/support/files.hpp"

namespace tspec {
namespace {

// Beside TMP and not in it, because TMP starts empty.
std::string program_path(const std::string& folder) { return folder + ".prog"; }

}  // namespace

Attempt::Attempt(const Workplace& workplace, const Test& tested,
                 const std::vector<Measurement>& earlier)
    : place(workplace),
      test(tested),
      evaluator(workplace.world, workplace.code, tested, *this, arena),
      processes(std::make_unique<Supervisor>(workplace.lifeline)),
      result{.status = Status::Pass},
      earlier_samples(earlier),
      folder_(workplace.folders.lend(workplace.scratch)) {}

bool Attempt::fail(Status status, Finding finding) {
  // What goes wrong while a cancelled attempt is wound up is shown, but is no verdict.
  if (is_passing() || result.status == Status::Skip || result.status == Status::Cached)
    result.status = status;
  result.findings.push_back(std::move(finding));
  return false;
}

bool Attempt::skip(std::string reason) {
  return adopt({.status = Status::Skip, .skip_reason = std::move(reason)});
}

bool Attempt::cancelled() { return adopt({.status = Status::Cancelled}); }

bool Attempt::reject(const Step& step, std::string why) {
  result.status = Status::Skip;
  example->rejected_by = &step;
  example->rejection = std::move(why);
  return false;
}

std::string Attempt::folder() {
  if (!example) return folder_;
  if (example->folder.empty()) example->folder = make_unique_folder(place.scratch + "/");
  return example->folder;
}

bool Attempt::adopt(AttemptResult other) {
  if (is_passing()) {
    result.status = other.status;
    result.skip_reason = std::move(other.skip_reason);
  }
  if (!other.command.empty()) result.command = std::move(other.command);
  std::ranges::move(other.findings, std::back_inserter(result.findings));
  std::ranges::move(other.context, std::back_inserter(result.context));
  std::ranges::move(other.logs, std::back_inserter(result.logs));
  std::ranges::move(other.updates, std::back_inserter(result.updates));
  result.facts.merge(other.facts);
  return other.status == Status::Pass;
}

std::string Attempt::text(const Step& step, std::size_t argument) {
  return evaluator.render(step.arguments.at(argument));
}

std::vector<std::string> Attempt::texts(const Step& step) {
  std::vector<std::string> all;
  all.reserve(step.arguments.size());
  for (const Template& argument : step.arguments) all.push_back(evaluator.render(argument));
  return all;
}

Regex Attempt::regex(const Step& step) {
  const std::string pattern = text(step);
  Regex compiled(pattern);
  for (const Piece& piece : step.arguments[0].pieces) {
    if (!piece.value || !evaluator.render(Piece{"", piece.value}).empty()) continue;
    if (!demands_nothing(compiled, pattern)) break;
    throw EvaluationError(
        fmt::format("{} is empty, so this pattern matches any output", piece.value->span.text()));
  }
  return compiled;
}

std::string Attempt::working_folder() {
  if (!settings.cwd) return place.world.root;
  return settings.cwd->arguments.empty() ? folder()
                                         : path_from(place.world.root, text(*settings.cwd));
}

std::vector<std::string> Attempt::environment() {
  std::vector<std::string> variables = settings.starting_environment();
  set_variable(variables, "TMPDIR", folder());
  settings.apply_env(variables, evaluator, stage);
  return variables;
}

Launch Attempt::launch_for(const Template& script) {
  if (stage >= kServicesUp && stage != kEnding) steps::note_expected_files(*this);
  // The command before this one may have changed the files that values were read from.
  evaluator.forget();
  return {settings.command_line(script, evaluator), environment(),
          stage < kServicesUp ? place.world.root : working_folder()};
}

Command& Attempt::start_helper(const Step& step, Launch launch, bool in_background) {
  const std::string& script = launch.arguments.back();
  std::string label =
      fmt::format("{} {}", step.keyword(), clipped(script.substr(0, script.find('\n')), 60));
  Command& command = processes->start(std::move(launch), {.in_background = in_background});
  command.label = std::move(label);
  return command;
}

std::vector<Log> Attempt::helper_logs() {
  std::vector<Log> logs;
  for (Command& command : processes->commands()) {
    if (command.label.empty()) continue;
    processes->drain(command);
    if (command.output_size() == 0) continue;
    // Of a probe that was tried again and again, the last try is enough.
    if (!logs.empty() && logs.back().label == command.label && !command.is_kept) logs.pop_back();
    logs.push_back(command.streams[0].log(command.label));
  }
  return logs;
}

std::optional<Message> Attempt::ask(const Message& question, bool yields_to_cancel) {
  Channel& channel = place.dispatcher;
  channel.send(question);
  std::optional<Message> answer;
  const auto is_answered = [&] {
    // An answer to a question that was given up on may still come; it has another subject.
    while ((answer = channel.receive())) {
      if (answer->key == question.key && answer->service == question.service) return true;
    }
    return channel.is_closed();
  };
  processes->wait_until(is_answered,
                        {.yields_to_cancel = yields_to_cancel, .also_readable = channel.fd()});
  return answer;
}

AttemptResult Attempt::conclude() {
  if (is_passing() && !has_run) {
    fail(Status::Error,
         {"internal", test.identity.span, "tspec ended this test without running it"});
  }
  result.awaits_update = is_passing() && !pending_updates.empty();
  if (!result.awaits_update)
    std::erase_if(result.updates, [](const Update& update) { return !update.held; });
  for (Finding& finding : pending_updates) fail(Status::Fail, std::move(finding));
  remove_folder();
  if (is_failure(result.status) || place.options.keeps_passing_logs) {
    std::ranges::move(helper_logs(), std::back_inserter(result.logs));
  } else {
    result.logs.clear();
  }
  result.seconds = std::chrono::duration<double>(Clock::now() - started_).count();
  return std::move(result);
}

void Attempt::remove_folder() {
  if (place.options.keeps_failed_folders && is_failure(result.status) && !result.awaits_update &&
      !result.property) {
    result.findings.back().notes.push_back({"kept", folder_});
    return;
  }
  try {
    if (settings.program) remove_tree(program_path(folder_));
    // A service may still write to a folder that it was told of.
    place.folders.take_back(folder_, services.empty() && !place.options.keeps_failed_folders);
  } catch (const std::system_error& error) {
    result.awaits_update = false;
    fail(Status::Error, {"cleanup",
                         test.identity.span,
                         error.what(),
                         {{"fix", "unmount, in a CLEANUP, whatever the test mounts there"}}});
  }
}

int Attempt::port() {
  if (port_ == 0) port_ = free_port(place.slot, place.slots);
  return port_;
}

int Attempt::before_pid() {
  if (backgrounds.empty()) unknown("BEFORE_PID");
  return steps::main_process(*this, backgrounds.front());
}

std::string Attempt::program() { return text(*settings.program); }

std::string Attempt::program_file() {
  std::string path = program_path(folder_);
  if (!std::filesystem::exists(path)) create_file(path, program() + "\n", 0700);
  return path;
}

const Outcome& Attempt::outcome() {
  if (!finished) unknown("output");
  return finished->outcome;
}

std::string Attempt::capture(std::string_view name) {
  const auto found = captures.find(name);
  if (found == captures.end()) unknown(name);
  return found->second;
}

ServiceAddress Attempt::service(std::string_view name) {
  for (const auto& [step, address] : services) {
    if (step->service->name == name) return address;
  }
  unknown(name);
}

}  // namespace tspec

#include "runtime/attempt/attempt.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "base/files.hpp"
#include "base/variables.hpp"
#include "base/visible.hpp"
#include "runtime/attempt/explanations.hpp"
#include "runtime/attempt/steps.hpp"
#include "runtime/process/ports.hpp"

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
      processes(std::make_unique<Supervisor>(workplace.lifeline, workplace.folders.shells)),
      result{.status = Status::Pass},
      earlier_samples(earlier),
      folder_(workplace.folders.tmp.lend(workplace.scratch)) {}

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

std::string Attempt::own_home() {
  std::string& made = example ? example->home : home_;
  if (made.empty())
    made =
        example ? make_unique_folder(place.scratch + "/") : place.folders.home.lend(place.scratch);
  return made;
}

std::string Attempt::home() {
  if (home_before_env_) return *home_before_env_;
  const auto kept =
      settings.keeps("HOME") ? find_variable(inherited_environment(), "HOME") : std::nullopt;
  home_before_env_ = kept ? *kept : own_home();
  try {
    for (const Step* step : settings.env) {
      for (std::size_t i = 0; i < step->arguments.size(); i += 2) {
        if (step->arguments[i].pieces[0].text == "HOME" && step->arguments[i + 1].stage() <= stage)
          home_before_env_ = text(*step, i + 1);
      }
    }
  } catch (...) {
    home_before_env_.reset();
    throw;
  }
  return *std::exchange(home_before_env_, std::nullopt);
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
  if (!settings.cwd) return folder();
  const std::string written = text(*settings.cwd);
  if (written.empty()) throw EvaluationError("the folder to run in is empty", settings.cwd->span);
  return path_from(place.world.root, expand_home(written));
}

std::vector<std::string> Attempt::environment_for(const Settings& chosen) {
  const bool is_probe = &chosen == &settings && stage < kServicesUp;
  std::vector<std::string> variables =
      is_probe ? chosen.probe_variables() : chosen.test_variables(place);
  set_variable(variables, "TMPDIR", folder());
  if (!is_probe && !find_variable(variables, "HOME")) set_variable(variables, "HOME", own_home());
  const std::optional<std::string> first_home = find_variable(variables, "HOME");
  chosen.apply_env(variables, evaluator, &chosen == &settings ? stage : kStarted);
  // In `ENV HOME={{HOME}}/x`, the placeholder is the earlier value.
  if (&chosen == &settings && stage != kEnding && find_variable(variables, "HOME") != first_home)
    set_variable(variables, "HOME", home());
  chosen.apply_bin(variables, *this, !is_probe && stage != kEnding);
  return variables;
}

ShellInvocation Attempt::invocation_for(const Template& script) {
  if (stage >= kServicesUp && stage != kEnding) steps::note_expected_files(*this);
  // The command before this one may have changed the files that values were read from.
  evaluator.forget();
  ShellInvocation made = settings.invocation(script, *this);
  made.launch.environment = environment();
  made.launch.folder = stage < kServicesUp ? place.world.root : working_folder();
  if (stage < kServicesUp) return made;
  made.launch.umask = kTestUmask;
  settings.check_bin(made, *this);
  return made;
}

ShellInvocation Attempt::native_invocation(std::function<void()> body) {
  std::vector<std::string> variables = settings.test_variables(place);
  set_variable(variables, "TMPDIR", folder_);
  if (home_.empty()) home_ = place.folders.home.lend(place.scratch);
  if (!find_variable(variables, "HOME")) set_variable(variables, "HOME", home_);
  return {.launch = {.arguments = {"NATIVE"},
                     .environment = std::move(variables),
                     .folder = place.world.root,
                     .body = std::move(body),
                     .umask = kTestUmask}};
}

Command& Attempt::start_helper(const Step& step, ShellInvocation invocation, bool in_background) {
  const std::string& script = invocation.script;
  std::string label =
      fmt::format("{} {}", step.keyword(), clipped(script.substr(0, script.find('\n')), 60));
  Command& command = processes->start(std::move(invocation), {.in_background = in_background});
  command.label = std::move(label);
  return command;
}

std::vector<Log> Attempt::helper_logs() {
  std::vector<Log> logs;
  if (surroundings) logs.push_back(*surroundings);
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
  if (is_failure(result.status) && !result.awaits_update && !processes->commands().empty() &&
      stage >= kServicesUp) {
    std::ranges::move(explain_withheld_variables(*this),
                      std::back_inserter(result.findings.front().notes));
  }
  remove_folders();
  if (is_failure(result.status) || place.options.keeps_passing_logs) {
    std::ranges::move(helper_logs(), std::back_inserter(result.logs));
  } else {
    result.logs.clear();
  }
  result.seconds = std::chrono::duration<double>(Clock::now() - started_).count();
  return std::move(result);
}

void Attempt::remove_folders() {
  const bool keeps_failed = place.options.keeps_failed_folders;
  try {
    if (keeps_failed) place.folders.shells.remove();
    if (keeps_failed && is_failure(result.status) && !result.awaits_update && !result.property) {
      result.findings.back().notes.push_back({"kept", folder_});
      if (!home_.empty() && rmdir(home_.c_str()) != 0)
        result.findings.back().notes.push_back({"kept HOME", home_});
      return;
    }
    if (settings.program) remove_tree(program_path(folder_));
    // A service may still write to a folder that it was told of.
    const bool may_reuse = services.empty() && !keeps_failed;
    place.folders.tmp.take_back(folder_, may_reuse);
    if (!home_.empty()) place.folders.home.take_back(home_, may_reuse);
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

const CommandResult& Attempt::outcome() {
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

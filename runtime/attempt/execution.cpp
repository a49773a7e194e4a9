#include "runtime/attempt/execution.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "base/files.hpp"
#include "base/strings.hpp"
#include "base/visible.hpp"
#include "runtime/attempt/steps.hpp"
#include "runtime/attempt/variables.hpp"
#include "runtime/observing/path_states.hpp"

namespace tspec {

Execution::Execution(Attempt& whole, Stage start)
    : attempt(whole), stage(start), outer_(std::exchange(whole.evaluator.context, this)) {
  result.status = Status::Pass;
}

void Execution::run(const Procedure& called) {
  const Procedure* outer = std::exchange(procedure, &called);
  worker().code.procedures[called.id](this, called.steps.data());
  procedure = outer;
  if (!commands.failed_calls.empty()) steps::judge_failed_calls(*this);
}

bool Execution::fail(Status status, Finding finding) {
  // What goes wrong while a cancelled attempt is wound up is shown, but is no verdict.
  if (is_passing() || result.status == Status::Skip || result.status == Status::Cached)
    result.status = status;
  result.findings.push_back(std::move(finding));
  return false;
}

bool Execution::skip(std::string reason) {
  return adopt({.status = Status::Skip, .skip_reason = std::move(reason)});
}

bool Execution::cancelled() { return adopt({.status = Status::Cancelled}); }

bool Execution::reject(const Step& step, std::string why) {
  result.status = Status::Skip;
  example->rejected_by = &step;
  example->rejection = std::move(why);
  return false;
}

std::string Execution::folder() {
  if (!example) return attempt.folder();
  if (example->folder.empty()) example->folder = make_unique_folder(worker().scratch + "/");
  return example->folder;
}

std::string Execution::own_home() {
  if (!example) return attempt.home();
  if (example->home.empty()) example->home = make_unique_folder(worker().scratch + "/");
  return example->home;
}

std::string Execution::home() {
  if (home_before_env_) return *home_before_env_;
  const auto kept = settings().commands.keeps("HOME")
                        ? find_variable(inherited_environment(), "HOME")
                        : std::nullopt;
  home_before_env_ = kept ? *kept : own_home();
  try {
    for (const EnvStep* step : settings().commands.env) {
      for (const auto& [name, value] : step->variables) {
        if (name == "HOME" && value.stage() <= stage) home_before_env_ = text(value);
      }
    }
  } catch (...) {
    home_before_env_.reset();
    throw;
  }
  return *std::exchange(home_before_env_, std::nullopt);
}

bool Execution::adopt(AttemptResult other) {
  if (is_passing()) {
    result.status = other.status;
    result.skip_reason = std::move(other.skip_reason);
  }
  if (!other.command.empty()) result.command = std::move(other.command);
  std::ranges::move(other.findings, std::back_inserter(result.findings));
  std::ranges::move(other.context, std::back_inserter(result.context));
  std::ranges::move(other.logs, std::back_inserter(result.logs));
  if (!other.screens.empty()) result.screens = std::move(other.screens);
  std::ranges::move(other.updates, std::back_inserter(result.updates));
  result.footprint.inputs.merge(other.footprint.inputs);
  return other.status == Status::Pass;
}

std::vector<std::string> Execution::texts(const std::vector<Template>& texts) const {
  return mapped(texts, [&](const Template& each) { return text(each); });
}

Regex Execution::regex(const Template& regex) const {
  const std::string pattern = text(regex);
  Regex compiled(pattern);
  for (const Piece& piece : regex.pieces) {
    if (!piece.value || !evaluator().render(Piece{"", piece.value}).empty()) continue;
    if (!demands_nothing(compiled, pattern)) break;
    throw EvaluationError(
        fmt::format("{} is empty, so this pattern matches any output", piece.value->span.text()));
  }
  return compiled;
}

ScreenSize Execution::screen_size() const {
  const std::optional<Template>& size = settings().on_terminal->size;
  return size ? *parse_screen_size(text(*size)) : ScreenSize{};
}

bool Execution::holds_for_blank_screen(const Formula& condition) {
  const terminal::Emulator blank(commands.running->interaction().emulator()->size());
  blank_screen_ = &blank;
  const std::unique_ptr<Execution, void (*)(Execution*)> restore(
      this, [](Execution* self) { self->blank_screen_ = nullptr; });
  try {
    return evaluator().holds(condition);
  } catch (const EvaluationError&) {
    return false;
  }
}

const terminal::Emulator& Execution::screen() const {
  if (blank_screen_) return *blank_screen_;
  Interaction* io = !commands.recording ? nullptr
                    : commands.running  ? &commands.running->interaction()
                                        : commands.finished->interaction.get();
  if (!io || !io->emulator())
    throw EvaluationError("only an ASSERT or a dialogue can read its command's screen");
  const terminal::Emulator& screen = io->screen();
  if (io->has_work()) throw EvaluationError("the program has drawn more than could be followed");
  return screen;
}

std::optional<StyledText> Execution::cell(std::int64_t row, std::int64_t column) {
  const ScreenSize size = screen().size();
  if (row < 0 || row >= size.rows || column < 0 || column >= size.columns) return std::nullopt;
  return screen().cell(row, column);
}

std::string Execution::subfolder(const std::string& name) {
  const std::string path = folder() + "/" + name;
  mkdir(path.c_str(), 0755);
  return path;
}

std::string Execution::working_folder() {
  if (settings().commands.is_cram()) return subfolder(settings().commands.document->file);
  const CwdStep* cwd = settings().commands.cwd;
  if (!cwd) return folder();
  const std::string written = text(cwd->path);
  if (written.empty()) throw EvaluationError("the folder to run in is empty", cwd->span);
  return path_from(worker().world.root, expand_home(written));
}

std::vector<std::string> Execution::environment_for(const CommandSettings& chosen) {
  const bool is_own = &chosen == &settings().commands;
  for (const std::string& kept : chosen.kept_variables)
    record_dependency(Input::Kind::Variable, kept);
  if (chosen.is_cram()) record_dependency(Input::Kind::Variable, "*");
  const bool is_probe = is_own && stage < kServicesUp;
  std::vector<std::string> variables =
      is_probe ? chosen.probe_variables() : chosen.test_variables(worker());
  set_variable(variables, "TMPDIR", folder());
  if (!is_probe && !find_variable(variables, "HOME")) set_variable(variables, "HOME", own_home());
  if (!is_probe && is_own && settings().on_terminal)
    set_variable(variables, "TERM", terminal::kTerminalType);
  if (!is_probe && chosen.is_cram()) {
    set_variable(variables, "CRAMTMP", folder());
    for (const char* name : {"TMPDIR", "TEMP", "TMP"})
      set_variable(variables, name, subfolder("tmp"));
  }
  const Instrumentation* instrumentation = worker().options.instrumentation;
  const auto purpose = is_probe ? Instrumentation::Purpose::Probe : Instrumentation::Purpose::Test;
  if (instrumentation) instrumentation->redirect_output(variables, purpose);
  const std::optional<std::string> first_home = find_variable(variables, "HOME");
  chosen.apply_env(variables, evaluator(), is_own ? stage : kStarted);
  // In `ENV HOME={{HOME}}/x`, the placeholder is the earlier value.
  if (is_own && stage != kEnding && find_variable(variables, "HOME") != first_home)
    set_variable(variables, "HOME", home());
  chosen.apply_bin(variables, *this, !is_probe && stage != kEnding);
  for (const MockStep* mock : is_probe ? std::vector<const MockStep*>() : settings().mocks) {
    const std::string bin = fmt::format("{}/{}/bin", attempt.mock_folder(), mock->name);
    if (!std::filesystem::exists(bin + "/" + mock->name))
      throw EvaluationError("this mock is not in place, so the real program would run", mock->span);
    prepend_to_path(variables, bin);
  }
  add_feedback_variables(variables);
  if (instrumentation && !is_probe) instrumentation->add_hooks(variables);
  return variables;
}

void Execution::add_feedback_variables(std::vector<std::string>& variables) const {
  if (!attempt.coverage) return;
  for (const std::string& entry : attempt.coverage->variables()) {
    const std::string_view name = variable_name(entry);
    set_variable(variables, name, entry.substr(name.size() + 1));
  }
}

ShellInvocation Execution::invocation_for(const Template& script) {
  if (stage >= kServicesUp && stage != kEnding) steps::note_expected_files(*this);
  // The command before this one may have changed the files that values were read from.
  evaluator().forget();
  ShellInvocation made = settings().commands.invocation(script, *this);
  made.launch.environment = environment();
  made.launch.folder = stage < kServicesUp ? worker().world.root : working_folder();
  if (stage < kServicesUp) return made;
  if (worker().options.updates_snapshots)
    commands.scripts.push_back({made.script, made.launch.folder});
  made.launch.umask = kTestUmask;
  settings().commands.check_bin(made, *this);
  return made;
}

ShellInvocation Execution::native_invocation() {
  for (const std::string& kept : settings().commands.kept_variables)
    record_dependency(Input::Kind::Variable, kept);
  std::vector<std::string> variables = settings().commands.test_variables(worker());
  set_variable(variables, "TMPDIR", attempt.folder());
  if (!find_variable(variables, "HOME")) set_variable(variables, "HOME", attempt.home());
  add_feedback_variables(variables);
  if (const Instrumentation* instrumentation = worker().options.instrumentation)
    instrumentation->redirect_output(variables, Instrumentation::Purpose::Test);
  return {.launch = {.arguments = {"NATIVE"},
                     .environment = std::move(variables),
                     .folder = worker().world.root,
                     .umask = kTestUmask}};
}

Command& Execution::start_helper(const Step& step, ShellInvocation invocation, bool in_background) {
  const std::string& script = invocation.script;
  std::string label =
      fmt::format("{} {}", step.keyword(), clipped(script.substr(0, script.find('\n')), 60));
  Command& command = processes().start(std::move(invocation), {.in_background = in_background});
  command.label = std::move(label);
  return command;
}

std::vector<Log> Execution::helper_logs() {
  std::vector<Log> logs;
  if (commands.environment_log) logs.push_back(*commands.environment_log);
  for (Command& command : processes().commands()) {
    if (command.label.empty()) continue;
    processes().drain(command);
    if (command.output_size() == 0) continue;
    // Of a probe that was tried again and again, the last try is enough.
    if (!logs.empty() && logs.back().label == command.label && !command.is_kept) logs.pop_back();
    logs.push_back(command.streams[0].log(command.label));
  }
  return logs;
}

int Execution::before_pid() {
  if (commands.backgrounds.empty()) unknown("BEFORE_PID");
  return steps::main_process(*this, commands.backgrounds.front());
}

std::string Execution::program_file() {
  std::string path = attempt.program_file();
  if (!std::filesystem::exists(path)) create_file(path, program() + "\n", 0700);
  return path;
}

const CommandResult& Execution::outcome() {
  if (!commands.finished) unknown("output");
  return commands.finished->outcome;
}

std::string Execution::command_folder() {
  return commands.finished ? commands.finished->folder : "";
}

std::string Execution::capture(std::string_view name) {
  const auto found = result.captures.find(name);
  if (found == result.captures.end()) unknown(name);
  return found->second;
}

ServiceAddress Execution::service(std::string_view name) {
  for (const auto& [step, address] : attempt.services) {
    if (step->service->name == name) return address;
  }
  unknown(name);
}

void Execution::record_dependency(Input::Kind kind, std::string_view subject) {
  if (!attempt.may_be_cached() || subject.starts_with(worker().scratch + "/")) return;
  Input input = is_path(kind) || kind == Input::Kind::Glob
                    ? path_input(worker().world.root, kind, subject)
                    : Input{kind, std::string(subject)};
  if (result.footprint.inputs.contains(input)) return;
  std::string state = worker().options.cache->state_of(input);
  result.footprint.inputs.emplace(std::move(input), std::move(state));
}

void Execution::note_read_path(const std::string& path) {
  if (worker().options.updates_snapshots) attempt.read_paths.insert(path);
}

std::string Execution::image(std::string_view reference) {
  const auto pinned = worker().options.images.find(reference);
  if (pinned == worker().options.images.end())
    throw EvaluationError("this IMAGE does not cover the test, so it was not resolved");
  return pinned->second;
}

}  // namespace tspec

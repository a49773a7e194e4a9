// What expressions know of the host, the test and the attempt.
#include <sys/utsname.h>

#include <array>

#include "base/ranges.hpp"
#include "base/strings.hpp"
#include "base/variables.hpp"
#include "runtime/plan/operations.hpp"
#include "runtime/process/helper.hpp"
#include "runtime/values/host.hpp"
#include "runtime/values/library.hpp"

namespace tspec {
namespace {

bool is_this_arch(std::string_view name) {
  if (name == "le" || name == "be")
    return (name == "le") == (std::endian::native == std::endian::little);
  if (name == "amd64") name = "x86_64";
  if (name == "arm64") name = "aarch64";
  return name == host_arch();
}

}  // namespace

std::string host_arch() {
  utsname host{};
  uname(&host);
  return host.machine;
}

bool allows_host_arch(const std::vector<std::string>& names) {
  const auto is_excluded = [](std::string_view name) { return name.starts_with('!'); };
  const auto excludes_this = [&](std::string_view name) {
    return is_excluded(name) && is_this_arch(name.substr(1));
  };
  const bool is_listed =
      std::ranges::all_of(names, is_excluded) || std::ranges::any_of(names, is_this_arch);
  return is_listed && std::ranges::none_of(names, excludes_this);
}

std::string host_kernel() {
  utsname host{};
  uname(&host);
  return host.release;
}

std::int64_t days_since_1970() {
  using namespace std::chrono;
  return floor<days>(system_clock::now()).time_since_epoch().count();
}

std::string latest_commit_message(const std::string& root) {
  static const std::string message =
      output_of({"git", "log", "-1", "--no-show-signature", "--format=%B"}, root).value_or("");
  return std::string(trim_end(message));
}

namespace library {

Slot root(Call call) { return call.string(call.evaluator.world.root); }
Slot arguments(Call call) { return call.strings(call.evaluator.world.arguments); }
Slot arch(Call call) { return call.string(host_arch()); }

Slot kernel(Call call) {
  call.context().record_dependency(Input::Kind::Kernel);
  return call.string(host_kernel());
}

Slot today(Call call) {
  call.context().record_dependency(Input::Kind::Today);
  return days_since_1970();
}

Slot env(Call call) {
  call.context().record_dependency(Input::Kind::Variable, call.text(0));
  const auto value = find_variable(inherited_environment(), call.text(0));
  return value ? call.string(*value) : call[1];
}

Slot commit_message(Call call) {
  call.context().record_dependency(Input::Kind::Commit);
  return call.string(latest_commit_message(call.evaluator.world.root));
}

Slot here(Call call) { return call.string(call.evaluator.test.procedure->folder); }

Slot test(Call call) {
  const Procedure& procedure = *call.evaluator.test.procedure;
  std::vector<std::string> commands;
  std::vector<std::string_view> checks;
  for (const Step* step : all_steps(procedure)) {
    const auto* program = as<ProgramStep>(*step);
    const Template* command = program ? &program->text : command_of(*step);
    if (command && !is<FingerprintStep>(step) && step->keyword() != "INTERPRETER")
      commands.push_back(command->outline());
    if (const auto* transcript = as<TranscriptStep>(*step)) {
      for (const op::Exchange& exchange : transcript->exchanges) {
        if (!exchange.file) commands.push_back(exchange.command.outline());
      }
    }
    const bool is_check =
        phase_of(step->op) == Phase::Check || is<JudgeSloStep>(step) || is_dialogue_check(step);
    if (is_check && step->span.file) checks.push_back(step->keyword());
  }
  return call.arena().list(std::array{call.string(procedure.name), call.string(procedure.suite),
                                      call.strings(commands), call.strings(checks)});
}

Slot calls(Call call) {
  return call.arena().list(mapped(call.context().calls(call.text(0)),
                                  [&](const auto& arguments) { return call.strings(arguments); }));
}

Slot folder(Call call) { return call.string(call.context().folder()); }
Slot home(Call call) { return call.string(call.context().home()); }
Slot port(Call call) { return call.context().port(); }
Slot before_pid(Call call) { return call.context().before_pid(); }
Slot program(Call call) { return call.string(call.context().program()); }
Slot program_file(Call call) { return call.string(call.context().program_file()); }
Slot output(Call call) { return call.arena().borrowed_string(call.context().outcome().output); }
Slot standard_output(Call call) {
  return call.arena().borrowed_string(call.context().outcome().out);
}
Slot standard_error(Call call) {
  return call.arena().borrowed_string(call.context().outcome().err);
}
Slot exit_code(Call call) { return call.context().outcome().exit_code; }
Slot elapsed(Call call) { return call.context().outcome().elapsed.count(); }
Slot max_rss(Call call) { return call.context().outcome().max_rss; }
Slot capture(Call call) { return call.string(call.context().capture(call.text(0))); }

Slot service(Call call) {
  const ServiceAddress address = call.context().service(call.text(0));
  return call.arena().list(std::array<Slot, 2>{address.port, call.string(address.folder)});
}

Slot image(Call call) { return call.string(call.context().image(call.text(0))); }
Slot parameter(Call call) { return call.evaluator.test.parameters.at(call[0]); }
Slot value(Call call) { return call.evaluator.remembered(pointee<Formula>(call[0])); }

Slot read_exit_code(Call call) {
  call.context().note_exit_code_read(call[0]);
  return as_list(call[0])[call[1]];
}

// A generated value may well be empty.
Slot sought(Call call) {
  // A regex has a group for each value in it.
  if (!replace_all(call.text(0), "(?:)", "").empty() || call.evaluator.runs_examples())
    return call[0];
  throw EvaluationError(
      fmt::format("{0} is empty, so any text has it; where it may be, write `{0} == \"\" or` first",
                  call.text(1)));
}

Slot observe(Call call) {
  call.evaluator.observations.push_back({call.text(1), call[0], &call.type(2)});
  return call[0];
}

}  // namespace library
}  // namespace tspec

// MOCK. Each mock has a folder of its own: `bin/NAME` notes a call and starts `script/NAME`.
#include <fmt/core.h>
#include <unistd.h>

#include <filesystem>

#include "base/files.hpp"
#include "base/strings.hpp"
#include "runtime/attempt/steps.hpp"
#include "runtime/shell/last_commands.hpp"
#include "runtime/shell/quoting.hpp"

namespace tspec {
namespace {

// Long writes of two calls could interleave, so each process has a file, and `calls` their order.
// The script's PATH lacks the mock itself, so that it can call the real program.
constexpr std::string_view kRecorder = R"(#!/bin/bash -p
printf '%s\0' $# "$@" >>{0}/$$ && echo $$ >>{0}/calls || exit 126
PATH=${{PATH//{0}\/bin:/}} exec {0}/script/{1} "$@"
)";

}  // namespace

std::vector<std::vector<std::string>> Execution::calls(std::string_view mock) {
  const auto is_named = [&](const MockStep* step) { return step->name == mock; };
  if (std::ranges::none_of(settings().mocks, is_named))
    throw EvaluationError(fmt::format("this test has no `MOCK {}`", mock));
  if (stage < (example ? kBackgroundsUp : kFirstResult)) unknown("calls()");
  await_lingering_processes();
  ++evaluator().file_reads;
  const std::string folder = fmt::format("{}/{}/", attempt.mock_folder(), mock);
  const std::string order = read_file(folder + "calls", Arena::kLimit / 4);
  std::map<std::string_view, std::pair<std::vector<std::string>, std::size_t>> by_process;
  std::vector<std::vector<std::string>> calls;
  for (const std::string_view process : split(order, "\n")) {
    if (process.empty()) continue;
    auto& [words, next] = by_process[process];
    if (words.empty()) {
      const std::string text = read_file(folder + std::string(process), Arena::kLimit / 4);
      words = mapped(split(text, {"\0", 1}), [](auto word) { return std::string(word); });
    }
    std::vector<std::string>& call = calls.emplace_back(parse_int(words.at(next++)).value());
    for (std::string& argument : call) argument = words.at(next++);
  }
  return calls;
}

bool steps::mock(Execution& execution, const MockStep& step) {
  const std::string folder = execution.attempt.mock_folder() + "/" + step.name;
  // That of a property's previous example.
  if (std::filesystem::exists(folder)) remove_tree(folder);
  const std::string script = execution.text(step.script);
  if (!script.starts_with("#!")) {
    // A syntax error would look like the failure that the test may expect.
    bash::Rewriter({}).rewrite_command(script);
    if (const auto lost = bash::find_lost_negation(bash::parse(script).statements))
      throw EvaluationError(
          fmt::format("`{}` can never fail in a mock; add `|| exit 1`", lost->in(script)));
  }
  const std::string recorder = folder + "/bin/" + step.name;
  create_file(folder + "/calls", "", 0600);
  create_file(folder + "/script/" + step.name,
              script.starts_with("#!") ? script : "#!/bin/bash\nset -eo pipefail\n" + script, 0700);
  create_file(recorder,
              fmt::format(kRecorder, bash::shell_quoted(folder), bash::shell_quoted(step.name)),
              0700);
  if (access(recorder.c_str(), X_OK) == 0 && !contains(folder, ":")) return true;
  throw EvaluationError(
      recorder + " cannot be run from PATH, so the real program would; choose another TMPDIR");
}

}  // namespace tspec

// Writes the commands of a failed sequence of actions as a test.
#include <fmt/core.h>

#include "base/strings.hpp"
#include "runtime/attempt/snapshots.hpp"
#include "runtime/attempt/steps.hpp"
#include "runtime/shell/plain_command.hpp"
#include "runtime/values/show.hpp"

namespace tspec::steps {
namespace {

bool may_change_shell(std::string_view script) {
  const std::string_view head = script.substr(0, script.find_first_of(" \t"));
  return script.find_first_of(";&|$(\n") != std::string::npos ||
         head.find_first_of("=\"\\<>") != std::string::npos ||
         (bash::is_built_in(head) && head != "echo" && head != "printf");
}

std::string command_line(const FinishedCommand& command, PlaceholderFinder& placeholders) {
  std::string script(trim_end(command.command->script));
  if (command.input)
    script = fmt::format("{{ {}\n}} < <(printf %s {})", script, quote_for_shell(*command.input));
  // Each action had a shell of its own, but the commands of a transcript share one.
  if (may_change_shell(script))
    script = script.find_first_of("#\n") == std::string::npos ? "( " + script + " )"
                                                              : "( " + script + "\n)";
  const matching::TextWithNames text = placeholders.find(script);
  std::string written;
  for (std::size_t i = 0; i < text.parts.size(); ++i) {
    written += replace_all(text.parts[i], "{{", "\\{{");
    if (i < text.names.size()) written += "{{" + text.names[i] + "}}";
  }
  return "  $ " + replace_all(written, "\n", "\n  > ") + "\n";
}

std::string expected_lines(const FinishedCommand& command, PlaceholderFinder& placeholders) {
  std::string text;
  const std::vector<std::string_view> lines = split(command.outcome.output, "\n");
  for (const std::string_view& line : lines) {
    const bool is_last = &line == &lines.back();
    if (is_last && line.empty()) break;
    const bool looks_like_syntax = !line.empty() && contains("$>[# \t", line.substr(0, 1));
    text +=
        "  " +
        matching::spell_line(placeholders.find(line), is_last, Dialect::Suite, looks_like_syntax) +
        "\n";
  }
  return command.exit.code == 0 ? text : fmt::format("{}  [{}]\n", text, command.exit.code);
}

}  // namespace

std::string transcript_of_actions(Execution& execution, const ActStep& step,
                                  const std::vector<Note>& variables) {
  PlaceholderFinder placeholders(execution);
  std::vector<const FinishedCommand*> commands;
  for (const PerformedAction& action : execution.example->actions) {
    for (const auto& command : action.commands) commands.push_back(command.get());
  }
  if (commands.empty()) return "";
  std::string text = fmt::format("NAME {}, in {}\n", execution.test().procedure->name,
                                 counted(execution.example->actions.size(), "action"));
  for (const Note& variable : variables) {
    if (contains(step.preamble.text, variable.label))
      text += fmt::format("LET {} = {}\n", variable.label, variable.text);
  }
  text += step.preamble.text + "TRANSCRIPT\n";
  // With the output that was seen, the test would pass for as long as the bug is there.
  for (const FinishedCommand* command : commands) {
    text += command_line(*command, placeholders);
    text += command == commands.back() ? "  Write the right output here.\n"
                                       : expected_lines(*command, placeholders);
  }
  return text;
}

}  // namespace tspec::steps

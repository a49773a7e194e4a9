// Completion for zsh: a function for each command, around _arguments.
#include <fmt/core.h>

#include "base/strings.hpp"
#include "cli/manual/usage.hpp"
#include "runtime/values/evaluator.hpp"

namespace tspec::manual {
namespace {

constexpr const char* kEnding = R"sh(
if [[ $funcstack[1] == _tspec ]]; then
  __tspec "$@"
else
  compdef __tspec tspec
fi
)sh";

std::string escaped(std::string_view text) {
  std::string out;
  for (const char c : text) {
    if (c == '\\' || c == '[' || c == ']' || c == ':') out += '\\';
    out += c == '\n' ? ' ' : c;
  }
  return out;
}

std::string function_name(const Usage& usage) { return "__" + replace_all(usage.path, " ", "_"); }

std::string value_spec(const Parameter& parameter) {
  const std::string action = !parameter.choices.empty() ? "(" + join(parameter.choices, " ") + ")"
                             : parameter.is_path        ? "_files"
                                                        : " ";
  return ":" + escaped(parameter.placeholder) + ":" + action;
}

std::string option_spec(const Parameter& option, const std::string& name) {
  const std::string help = "[" + escaped(option.help) + "]";
  switch (option.value) {
    case Value::None: return name + help;
    case Value::Optional: return name + "=-" + help + ":" + value_spec(option);
    case Value::Required: break;
  }
  return "*" + name + (name.starts_with("--") ? "=" : "+") + help + value_spec(option);
}

std::string choice_of_command(const Usage& usage) {
  std::string described;
  std::string cases;
  for (const Usage& command : usage.commands) {
    described += "\n      " + quote_for_shell(command.name + ":" + escaped(command.help));
    cases += fmt::format("    rest:{}) {} ;;\n", command.name, function_name(command));
  }
  return fmt::format(
      " && return\n  case $state:$line[1] in\n    command:*) local -a names=({})\n"
      "      _describe -t commands command names ;;\n{}  esac",
      described, cases);
}

std::string function_of(const Usage& usage) {
  std::vector<std::string> specs;
  for (const Parameter& option : usage.options) {
    for (const std::string& name : option.names) specs.push_back(option_spec(option, name));
  }
  if (usage.commands.empty()) {
    for (const Parameter& operand : usage.operands)
      specs.push_back((operand.takes_many ? "*" : "") + value_spec(operand));
  } else {
    specs.insert(specs.end(), {": :->command", "*:: :->rest"});
  }
  std::string text = fmt::format(
      "\n{}() {{\n  local context state state_descr line\n  local -A opt_args\n  _arguments -S",
      function_name(usage));
  for (const std::string& spec : specs) text += " \\\n    " + quote_for_shell(spec);
  return text + (usage.commands.empty() ? "" : choice_of_command(usage)) + "\n}\n";
}

}  // namespace

std::string zsh_completion(const Usage& top) {
  std::string script = "#compdef tspec\n# Written by `tspec completion zsh`.\n";
  for (const Usage* usage : flatten(top)) script += function_of(*usage);
  return script + kEnding;
}

}  // namespace tspec::manual

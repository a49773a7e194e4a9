// Completion for fish.
#include <fmt/core.h>

#include "base/strings.hpp"
#include "cli/manual/usage.hpp"

namespace tspec::manual {
namespace {

constexpr const char* kBeginning = R"sh(# Written by `tspec completion fish`.

# Whether the line so far has chosen exactly this command.
function __tspec_is
    set -l path tspec
    for word in (commandline -opc)[2..]
        contains -- "$path $word" {}
        and set path "$path $word"
    end
    test "$path" = "$argv"
end

complete -c tspec -f
)sh";

std::string fish_word(std::string_view text) {
  return "'" + replace_all(replace_all(text, "\\", "\\\\"), "'", "\\'") + "'";
}

std::string offer(const Parameter& parameter) {
  if (!parameter.choices.empty()) return " -f -a " + fish_word(join(parameter.choices, " "));
  return parameter.is_path ? " -F" : " -f";
}

std::string rules_of(const Usage& usage) {
  const std::string start = fmt::format("complete -c tspec -n '__tspec_is {}'", usage.path);
  std::string rules;
  for (const Usage& command : usage.commands)
    rules += fmt::format("{} -a {} -d {}\n", start, command.name, fish_word(command.help));
  for (const Parameter& operand : usage.operands) rules += start + offer(operand) + "\n";
  for (const Parameter& option : usage.options) {
    rules += start;
    for (const std::string& name : option.names)
      rules += name.starts_with("--") ? " -l " + name.substr(2) : " -s " + name.substr(1);
    if (option.value == Value::Required) rules += " -r" + offer(option);
    rules += " -d " + fish_word(option.help) + "\n";
  }
  return rules;
}

}  // namespace

std::string fish_completion(const Usage& top) {
  std::vector<std::string> paths;
  std::string rules;
  for (const Usage* usage : flatten(top)) {
    paths.push_back(fish_word(usage->path));
    rules += "\n" + rules_of(*usage);
  }
  return replace_all(kBeginning, "{}", join(paths, " ")) + rules;
}

}  // namespace tspec::manual

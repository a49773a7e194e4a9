// What --help prints, in 80 columns.
#include <fmt/core.h>

#include <algorithm>

#include "base/strings.hpp"
#include "cli/manual/usage.hpp"
#include "cli/stream.hpp"

namespace tspec::manual {
namespace {

constexpr std::size_t kColumns = 80;
constexpr std::size_t kOptionColumns = 26;
constexpr std::size_t kCommandColumns = 14;

std::string entry(std::string_view term, std::string_view help, std::size_t indent) {
  const std::string start = fmt::format("  {}  ", term);
  return fmt::format("{:<{}}{}\n", start, indent,
                     word_wrapped(help, std::max(indent, start.size()), kColumns));
}

std::string value_of(const Parameter& parameter) {
  if (!parameter.choices.empty()) return join(parameter.choices, "|");
  return parameter.placeholder + (parameter.takes_many ? "..." : "");
}

std::string option_term(const Parameter& option) {
  const std::string names = join(option.names, ",");
  if (option.value == Value::Optional) return fmt::format("{}[={}]", names, value_of(option));
  return option.value == Value::None ? names : names + " " + value_of(option);
}

std::string synopsis(const Usage& usage) {
  std::string line = usage.path + (usage.commands.empty() ? " [OPTIONS]" : " SUBCOMMAND");
  for (const Parameter& option : usage.options) {
    if (option.is_required) line += " " + option_term(option);
  }
  for (const Parameter& operand : usage.operands)
    line += operand.is_required ? " " + value_of(operand) : " [" + value_of(operand) + "]";
  return line;
}

}  // namespace

std::string help_page(const Usage& usage) {
  std::string page = fmt::format("{}\nUsage: {}\n", usage.help, synopsis(usage));
  if (!usage.operands.empty()) page += "\n";
  for (const Parameter& operand : usage.operands)
    page += entry(value_of(operand), operand.help, kOptionColumns);

  std::vector<std::string_view> groups;
  for (const Parameter& option : usage.options) {
    if (std::ranges::count(groups, option.group) == 0) groups.push_back(option.group);
  }
  for (const std::string_view group : groups) {
    page += fmt::format("\n{}:\n", group);
    for (const Parameter& option : usage.options) {
      if (option.group == group) page += entry(option_term(option), option.help, kOptionColumns);
    }
  }

  if (!usage.commands.empty()) page += "\nSubcommands:\n";
  for (const Usage& command : usage.commands)
    page += entry(command.name, command.help, kCommandColumns);
  return usage.footer.empty() ? page : fmt::format("{}\n{}\n", page, usage.footer);
}

}  // namespace tspec::manual

// tspec manual and tspec completion, which read the description that parses the command line.
#include <CLI/CLI.hpp>
#include <algorithm>
#include <array>

#include "base/strings.hpp"
#include "cli/command_line.hpp"
#include "cli/manual/usage.hpp"
#include "cli/stream.hpp"

namespace tspec {
namespace {

using manual::Parameter;
using manual::Usage;
using manual::Value;

bool names_path(std::string_view placeholder) {
  static constexpr std::array kWords = {"FILE", "PATH", "DIR", "FOLDER", "MODULE"};
  return std::ranges::any_of(kWords, [&](const char* word) { return contains(placeholder, word); });
}

// CLI11 puts what its validators say behind the type's name, as in `NAME:{run,skip}`.
void read_value(const CLI::Option& option, Parameter& parameter) {
  const std::string type = option.get_type_name();
  parameter.placeholder = type.substr(0, type.find(':'));
  parameter.value = Value::Required;
  if (type.starts_with("[=")) {
    parameter.value = Value::Optional;
    parameter.placeholder = type.substr(2, type.find(']') - 2);
  }
  if (const std::size_t set = type.find(":{"); set != std::string::npos) {
    const std::string members = type.substr(set + 2, type.find('}', set) - set - 2);
    for (const std::string_view member : split(members, ","))
      parameter.choices.emplace_back(member);
  }
  if (parameter.placeholder.empty() || option.get_positional()) {
    parameter.placeholder = option.get_single_name();
    for (char& letter : parameter.placeholder) letter = static_cast<char>(std::toupper(letter));
  }
  parameter.is_path =
      names_path(parameter.placeholder) || (option.get_positional() && parameter.choices.empty());
  parameter.takes_many = option.get_allow_extra_args();
}

Parameter read_parameter(const CLI::Option& option) {
  Parameter parameter{.help = option.get_description(),
                      .group = option.get_group(),
                      .is_required = option.get_required()};
  for (const std::string& name : option.get_snames()) parameter.names.push_back("-" + name);
  for (const std::string& name : option.get_lnames()) parameter.names.push_back("--" + name);
  if (option.get_items_expected_max() > 0) read_value(option, parameter);
  return parameter;
}

// What is in no group is hidden from --help, and so from these too.
Usage read_usage(const CLI::App& app, const std::string& path) {
  Usage usage{app.get_name(), path, app.get_description(), app.get_footer()};
  for (const CLI::Option* option : app.get_options()) {
    if (option->get_group().empty()) continue;
    (option->nonpositional() ? usage.options : usage.operands).push_back(read_parameter(*option));
  }
  for (const CLI::App* command : app.get_subcommands({})) {
    if (command->get_group().empty()) continue;
    usage.commands.push_back(read_usage(*command, path + " " + command->get_name()));
  }
  return usage;
}

int print(std::string (*render)(const Usage&)) {
  CLI::App app("tspec tests command-line programs.", "tspec");
  Options unused;
  describe(app, unused);
  standard_output().write(render(read_usage(app, app.get_name())));
  return kAllWell;
}

int completion_command(const Options& options) {
  if (options.subject == "bash") return print(manual::bash_completion);
  return print(options.subject == "zsh" ? manual::zsh_completion : manual::fish_completion);
}

}  // namespace

Usage chosen_usage(const CLI::App& top) {
  const CLI::App* app = &top;
  std::string path = top.get_name();
  while (!app->get_subcommands().empty()) {
    app = app->get_subcommands().front();
    path += " " + app->get_name();
  }
  return read_usage(*app, path);
}

void add_manual_commands(CLI::App& app, Options& options) {
  add_command(app, options, "completion", "Print a shell's completion script", completion_command)
      .add_option("shell", options.subject, "The shell")
      ->type_name("")
      ->check(CLI::IsMember({"bash", "zsh", "fish"}))
      ->required();
  add_command(app, options, "manual", "Print the man page, for `man -l -`",
              [](const Options&) { return print(manual::man_page); });
}

}  // namespace tspec

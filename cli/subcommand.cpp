#include "cli/subcommand.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <array>

#include "base/strings.hpp"
#include "cli/commands/commands.hpp"
#include "cli/stream.hpp"
#include "driver/options.hpp"

namespace tspec {
namespace {

constexpr const char* kSummary = "tspec tests command-line programs.";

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

// That of the innermost command that has been parsed.
Usage chosen_usage(const CLI::App& top) {
  const CLI::App* app = &top;
  std::string path = top.get_name();
  while (!app->get_subcommands().empty()) {
    app = app->get_subcommands().front();
    path += " " + app->get_name();
  }
  return read_usage(*app, path);
}

void describe_all(CLI::App& app, Invocation& invocation) {
  app.set_version_flag("--version", "tspec " TSPEC_VERSION, "Print the version and exit");
  for (const auto add : kCommands) add({app, invocation});
  app.footer(
      "Exit codes: 0 all well, 1 a test failed, 2 bad usage or an invalid file,\n"
      "3 nothing was selected, 128+n ended by signal n.");
}

}  // namespace

Option Option::required() { return Option(option_->required()); }
Option Option::among(const std::vector<std::string>& words) {
  return Option(option_->check(CLI::IsMember(words)));
}
Option Option::between(std::size_t least, std::size_t most) {
  return Option(option_->check(CLI::Range(least, most).description("")));
}
Option Option::percentage() {
  return Option(option_->check(CLI::Range(0.0, 100.0).description("")));
}
Option Option::not_negative() {
  return Option(option_->check(CLI::NonNegativeNumber.description("")));
}
Option Option::takes_many() { return Option(option_->allow_extra_args()); }
Option Option::last_counts() { return Option(option_->take_last()); }
Option Option::value_defaults_to(const char* value) {
  return Option(option_->expected(0, 1)->default_str(value));
}
Option Option::needs(const char* other) { return Option(option_->needs(other)); }
Option Option::excludes(const char* other) { return Option(option_->excludes(other)); }
Option Option::hidden() { return Option(option_->group("")); }

// CLI11 would take an empty value for none, and an unset variable would go unnoticed.
Option Option::not_empty() {
  return Option(option_->each([name = option_->get_name(false, true)](const std::string& text) {
    if (text.empty()) throw UserError(name + " is empty; is a variable unset?");
  }));
}

Subcommand Subcommand::subcommand(const char* name, const char* help) {
  return {*app_->add_subcommand(name, help), *invocation_};
}

void Subcommand::prepare(std::function<void()> step) { steps_->push_back(std::move(step)); }

void Subcommand::action(std::function<int()> run) {
  app_->callback([invocation = invocation_, steps = steps_, last = std::move(run)] {
    invocation->action = [steps, last] {
      for (const auto& step : *steps) step();
      return last();
    };
  });
}

void Subcommand::refuse_without_subcommand(const char* advice, bool allows_other_words) {
  app_->require_subcommand(0, 1)->allow_extras(allows_other_words)->callback([app = app_, advice] {
    if (app->get_subcommands().empty()) throw UserError(advice);
  });
}

template <typename Value>
Option Subcommand::option(const char* names, Value& value, const char* placeholder,
                          const char* help) {
  CLI::Option* added = app_->add_option(names, value, help)->type_name(placeholder);
  return Option(added->nonpositional() ? added->allow_extra_args(false) : added);
}

template <typename Value>
Option Subcommand::flag(const char* names, Value& value, const char* help) {
  return Option(app_->add_flag(names, value, help));
}

template Option Subcommand::option(const char*, std::string&, const char*, const char*);
template Option Subcommand::option(const char*, std::size_t&, const char*, const char*);
template Option Subcommand::option(const char*, std::vector<std::string>&, const char*,
                                   const char*);
template Option Subcommand::option(const char*, std::optional<std::string>&, const char*,
                                   const char*);
template Option Subcommand::option(const char*, std::optional<std::size_t>&, const char*,
                                   const char*);
template Option Subcommand::option(const char*, std::optional<double>&, const char*, const char*);
template Option Subcommand::flag(const char*, bool&, const char*);
template Option Subcommand::flag(const char*, std::optional<std::string>&, const char*);

void Subcommand::heading(const char* title) { app_->option_defaults()->group(title); }
void Subcommand::footer(const char* text) { app_->footer(text); }

Usage whole_usage() {
  CLI::App app(kSummary, "tspec");
  Invocation unused;
  describe_all(app, unused);
  return read_usage(app, app.get_name());
}

Invocation parse_command_line(std::vector<std::string> words) {
  Invocation invocation;
  const auto dashes = std::ranges::find(words, "--");
  if (dashes != words.end()) invocation.arguments.assign(dashes + 1, words.end());
  words.erase(dashes, words.end());
  if (!words.empty() && words[0] == "help") {
    words.erase(words.begin());
    words.emplace_back("--help");
  }
  refuse_stray_values(words);
  // Their values are optional, so they must not take the path after them for one.
  std::ranges::replace(words, "--changed", "--changed=" + std::string(kDefaultBranch));
  std::ranges::replace(words, "--shuffle", "--shuffle=" + std::string(kRandomSeed));
  if (std::ranges::count(words, "--shuffle=") > 0)
    throw UserError("--shuffle= names no seed; is a variable unset?");
  if (std::ranges::count(words, "--changed=") > 0)
    throw UserError("--changed= names no commit; is a variable unset?");

  CLI::App app(kSummary, "tspec");
  app.require_subcommand(0, 1);
  // Describing all the other commands would be a sixth of a short run.
  !words.empty() && words[0] == "run" ? add_run({app, invocation}) : describe_all(app, invocation);
  std::vector<std::string_view> commands;
  for (const CLI::App* command : app.get_subcommands({})) commands.push_back(command->get_name());
  refuse_unknown_command(commands, words);
  std::ranges::reverse(words);
  try {
    app.parse(words);
  } catch (const CLI::CallForHelp&) {
    standard_output().write(manual::help_page(chosen_usage(app)));
    return {};
  } catch (const CLI::CallForVersion& version) {
    standard_output().write(std::string(version.what()) + "\n");
    return {};
  } catch (const CLI::ParseError& error) {
    refuse_unknown_options(chosen_usage(app), app.remaining(true));
    throw UserError(std::string(error.what()) + "; see --help");
  }
  return invocation;
}

}  // namespace tspec

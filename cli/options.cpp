#include "cli/options.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstdlib>

#include "cli/command_line.hpp"
#include "cli/stream.hpp"
#include "cli/usage_hints.hpp"

namespace tspec {

bool is_command(std::string_view word) {
  Options unused;
  CLI::App app;
  describe(app, unused);
  return !app.get_subcommands([&](CLI::App* command) { return command->get_name() == word; })
              .empty();
}

Options read_options(std::vector<std::string> words) {
  Options options;
  const auto dashes = std::ranges::find(words, "--");
  if (dashes != words.end()) options.arguments.assign(dashes + 1, words.end());
  words.erase(dashes, words.end());
  if (!words.empty() && words[0] == "help") {
    words.erase(words.begin());
    words.emplace_back("--help");
  }
  refuse_stray_values(words);
  // Its value is optional, so it must not take the path after it for one.
  std::ranges::replace(words, "--changed", "--changed=" + std::string(kDefaultBranch));
  if (std::ranges::count(words, "--changed=") > 0)
    throw Refusal("--changed= names no commit; is a variable unset?");

  CLI::App app("tspec tests command-line programs.", "tspec");
  app.require_subcommand(0, 1);
  // Describing all the other commands would be a sixth of a short run.
  !words.empty() && words[0] == "run" ? describe_run(app, options) : describe(app, options);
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
    throw Refusal(std::string(error.what()) + "; see --help");
  }
  if (options.shards && !options.on)
    throw Refusal("--shards requires --on slurm; to run one part here, write --shard I/N");
  if (options.shadow && !options.shard && !options.on)
    throw Refusal("--shadow is for a run in shards; add --shard I/N");
  if (options.shard && options.last_failed)
    throw Refusal("shards must agree on the selection, and --last-failed differs between machines");
  if (options.watch) options.command = watch_command;
  const char* filter = std::getenv("TEST_FILTER");
  if (filter && *filter && options.selection.filters.empty() && options.selection.ids.empty()) {
    options.selection.filters.emplace_back(filter);
    options.selection.is_from_environment = true;
  }
  return options;
}

}  // namespace tspec

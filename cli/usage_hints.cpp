// Error messages with suggestions for common command-line mistakes.
#include "cli/subcommand.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "base/strings.hpp"
#include "driver/options.hpp"

namespace tspec {
namespace {

bool is_there(const std::string& path) {
  std::error_code unreadable;
  return std::filesystem::exists(path, unreadable);
}

}  // namespace

void refuse_unknown_command(const std::vector<std::string_view>& commands,
                            const std::vector<std::string>& words) {
  if (words.empty())
    throw UserError("name a command, as in `tspec run`; `tspec --help` lists them");
  const std::string& word = words[0];
  if (word.starts_with('-') || std::ranges::count(commands, word) > 0) return;
  const std::string advice =
      fmt::format("to run tests, write `tspec run{}`", is_there(word) ? " " + word : "");
  throw UserError(
      fmt::format("there is no command `{}`: {}", word, did_you_mean(word, commands, advice)));
}

void refuse_stray_values(const std::vector<std::string>& words) {
  for (std::size_t i = 1; i < words.size(); ++i) {
    const std::string& option = words[i - 1];
    const std::string& next = words[i];
    if (option != "--changed" && option != "--tap") continue;
    if (next.empty() || next.starts_with('-') || is_there(next)) continue;
    throw UserError(fmt::format("there is no path {}; {}", next,
                                option == "--tap" ? "--tap writes to stdout, so redirect that"
                                                  : "for a commit, write --changed=" + next));
  }
}

void refuse_unknown_options(const manual::Usage& command, const std::vector<std::string>& words) {
  std::vector<std::string_view> names;
  for (const manual::Parameter& option : command.options)
    names.insert(names.end(), option.names.begin(), option.names.end());
  for (const std::string& word : words) {
    if (word.size() < 2 || !word.starts_with('-')) continue;
    const std::string name = word.substr(0, word.find('='));
    throw UserError(fmt::format("`{}` has no option {}: {}", command.path, name,
                                did_you_mean(name, names, "see --help")));
  }
}

}  // namespace tspec

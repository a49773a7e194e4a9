#include "cli/again.hpp"

#include <algorithm>
#include <cctype>

#include "grammar/strings.hpp"
#include "runtime/values/evaluator.hpp"

namespace tspec {
namespace {

std::string as_path(const std::string& name) { return name.starts_with('-') ? "./" + name : name; }

}  // namespace

std::string shell_word(const std::string& text) {
  const auto is_plain = [](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) || contains("_-./=:,+@%", {&c, 1});
  };
  return !text.empty() && std::ranges::all_of(text, is_plain) ? text : quote_for_shell(text);
}

std::string again_command(const Options& options, const TestIdentity& test,
                          const std::string& more) {
  std::string line = "tspec run";
  const auto add = [&](const char* option, const std::vector<std::string>& values) {
    for (const std::string& value : values) line += option + shell_word(value);
  };
  // A service that failed to stop is no test, so all of the run is repeated.
  if (test.suite_file) line += " --id " + quote_for_shell(test.id);
  if (!more.empty()) line += " " + more;
  add(" --use ", options.modules);
  add(" --set ", options.settings);
  // A suite that is named by its path has that name only beside the one that shares its stem.
  const bool needs_one_file =
      options.paths.size() > 1 && test.suite_file && !contains(test.suite, "/");
  add(" ", needs_one_file ? std::vector{as_path(test.suite_file->name())} : options.paths);
  if (!options.arguments.empty()) line += " --";
  add(" ", options.arguments);
  return line;
}

}  // namespace tspec

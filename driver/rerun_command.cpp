#include "driver/rerun_command.hpp"

#include <algorithm>
#include <cctype>

#include "base/strings.hpp"
#include "runtime/values/evaluator.hpp"

namespace tspec {
namespace {

std::string as_path(const std::string& name) { return name.starts_with('-') ? "./" + name : name; }

// Reports escape the markers of CI services, such as ##[, which would make this another word.
std::string quoted_word(const std::string& text) {
  std::string word = quote_for_shell(text);
  for (auto at = word.find("##"); at != std::string::npos; at = word.find("##", at))
    word.insert(at + 1, "''");
  return word;
}

}  // namespace

std::string shell_word(const std::string& text) {
  const auto is_plain = [](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) || contains("_-./=:,+@%", {&c, 1});
  };
  return !text.empty() && std::ranges::all_of(text, is_plain) ? text : quoted_word(text);
}

std::string rerun_command(const InputOptions& options, const TestIdentity& test,
                          const std::string& more) {
  std::string line = "tspec run";
  const auto add = [&](const char* option, const std::vector<std::string>& values) {
    for (const std::string& value : values) line += option + shell_word(value);
  };
  // A service that failed to stop is no test, so all of the run is repeated.
  if (test.suite_file) line += " --id " + quoted_word(test.id);
  if (!more.empty()) line += " " + more;
  add(" --use ", options.modules);
  add(" --set ", options.settings);
  const bool needs_one_file = options.paths.size() > 1 && test.suite_file;
  add(" ", needs_one_file ? std::vector{as_path(test.suite_file->name())} : options.paths);
  if (!options.arguments.empty()) line += " --";
  add(" ", options.arguments);
  return line;
}

}  // namespace tspec

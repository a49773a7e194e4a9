#include "tools/mutation/compiler_errors.hpp"

#include <algorithm>
#include <filesystem>

#include "base/strings.hpp"
#include "runtime/regex/regex.hpp"

namespace tspec::mutation {
namespace {

std::vector<std::string> texts_shown_by(const TestResult& result) {
  std::vector<std::string> texts;
  for (const AttemptResult& attempt : result.attempts) {
    for (const Log& log : attempt.logs) texts.push_back(log.head + "\n" + log.tail);
  }
  return texts;
}

std::vector<std::string> errors_in(const std::string& text) {
  static const Regex kError(
      R"(^\S+:\d+:\d+: (?:fatal )?error: |: undefined reference to )"
      R"(|^\S+\.go:\d+:\d+: |^error: (?:could not compile|aborting due to) )");
  std::vector<std::string> errors;
  for (const std::string_view line : split(text, "\n")) {
    if (kError.search(line)) errors.emplace_back(line);
  }
  return errors;
}

std::vector<std::string> texts_of_failures(const RunResult& run) {
  std::vector<std::string> texts;
  for (const TestResult& result : run.tests) {
    if (result.fails_run()) std::ranges::move(texts_shown_by(result), std::back_inserter(texts));
  }
  return texts;
}

}  // namespace

std::set<std::string> compiler_errors_in(const RunResult& run) {
  std::set<std::string> all;
  for (const TestResult& result : run.tests) {
    for (const std::string& text : texts_shown_by(result)) {
      const std::vector<std::string> errors = errors_in(text);
      all.insert(errors.begin(), errors.end());
    }
  }
  return all;
}

std::optional<std::string> compiler_error_about(const std::string& source, const RunResult& run) {
  const std::string name = std::filesystem::path(source).filename();
  for (const std::string& text : texts_of_failures(run)) {
    const std::vector<std::string> errors = errors_in(text);
    if (!errors.empty() && Regex("(?:^|[/ ])" + escape_regex(name) + R"(:\d+:)").search(text))
      return errors.front();
  }
  return std::nullopt;
}

}  // namespace tspec::mutation

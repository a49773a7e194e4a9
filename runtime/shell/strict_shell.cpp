#include "runtime/shell/strict_shell.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/files.hpp"
#include "base/strings.hpp"
#include "runtime/shell/quoting.hpp"

namespace tspec::bash {
namespace {

// Linux allows one argument 128 KB.
constexpr std::size_t kLongestArgument = 100'000;

bool may_call_wrapped_builtin(std::string_view script) {
  return std::ranges::any_of(std::array{"exit", "exec", "wait", "kill", "disown"},
                             [&](const char* name) { return contains(script, name); });
}

}  // namespace

StrictShell::StrictShell(ShellFolder& folder, std::string_view script,
                         const std::vector<SourcedFile>& sourced, bool is_meant_to_be_stopped)
    : folder_(folder) {
  std::vector<std::string_view> texts = {script};
  for (const SourcedFile& file : sourced) texts.emplace_back(file.text);
  Rewriter rewriter(texts);
  const std::vector<std::string> helpers =
      mapped(sourced, [&](auto& file) { return rewriter.rewrite_sourced(file.text, file.path); });
  std::string command = rewriter.rewrite_command(script);
  has_files_ = rewriter.creates_markers;
  log_.sites = std::move(rewriter.sites);

  number_ = folder.subscribe(log_);
  try {
    // All of it shares the command's first line, so that lines keep their numbers.
    std::string prelude =
        fmt::format(". {0}/strict.bash {0} {1}; ", shell_quoted(folder.path()), number_);
    if (sourced.empty() && log_.sites.size() == 1 && rewriter.functions.empty() &&
        !rewriter.loads_code && !may_call_wrapped_builtin(script)) {
      // Loading takes a fifth of the time of a short command, so this waits for a failure.
      prelude = fmt::format(R"(set -Eo pipefail; trap {} ERR; )",
                            shell_quoted(R"(set -- $? $LINENO "${PIPESTATUS[@]}"; )" + prelude +
                                         R"(__tspec_failed "$@")"));
    }
    reports_when_stopped_ = is_meant_to_be_stopped && rewriter.runs_commands_side_by_side;
    if (reports_when_stopped_) prelude += "trap __tspec_terminated TERM; ";
    if (rewriter.loads_code) {
      prelude += fmt::format("__tspec_watch_loaded_code {}; ",
                             shell_quoted(" " + join(rewriter.functions, " ") + " "));
    }
    for (std::size_t i = 0; i < sourced.size(); ++i) {
      prelude += fmt::format("__tspec_loading=1; . {}; __tspec_loading=0; ",
                             write_file(helpers[i], sourced[i].path));
    }
    if (command.size() > kLongestArgument) command = ". " + write_file(command, "");
    arguments_ = {"bash", "--norc", "-c", prelude + command};
  } catch (...) {
    folder.unsubscribe(number_);
    throw;
  }
}

StrictShell::~StrictShell() {
  folder_.unsubscribe(number_);
  if (has_files_) folder_.remove_files_of(number_);
}

std::string StrictShell::write_file(std::string_view text, const std::string& original_path) {
  const std::string path =
      fmt::format("{}/{}.source{}", folder_.path(), number_, log_.original_paths.size() + 1);
  has_files_ = true;
  create_file(path, text, 0600);
  log_.original_paths[path] = original_path;
  return shell_quoted(path);
}

void StrictShell::begin_stopping() {
  folder_.read_events();
  log_.is_stopping = true;
}

std::optional<Failure> StrictShell::judge(std::optional<int> exit_status) {
  folder_.read_events();
  std::optional<Failure> failure = exit_status ? log_.failure_after(*exit_status) : log_.failure();
  is_failure_judged_ |= failure.has_value();
  return failure;
}

std::optional<Failure> StrictShell::unjudged_failure() {
  return is_failure_judged_ ? std::nullopt : judge(std::nullopt);
}

}  // namespace tspec::bash

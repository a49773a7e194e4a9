#include "runtime/shell/strict_shell.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <span>

#include "base/files.hpp"
#include "base/linux/processes.hpp"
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

std::vector<std::string_view> all_texts(std::string_view script,
                                        const std::vector<SourcedFile>& sourced) {
  std::vector<std::string_view> texts = {script};
  for (const SourcedFile& file : sourced) texts.emplace_back(file.text);
  return texts;
}

// It is on one line, so that each command counts its own lines from 1.
constexpr std::string_view kTranscriptLoop =
    R"(while __tspec_next_command; do builtin eval "$__tspec_text"; done; __tspec_end_transcript)";

}  // namespace

StrictShell::StrictShell(ShellFolder& folder, std::string_view script,
                         const std::vector<SourcedFile>& sourced, Expectation expectation,
                         const std::optional<std::string>& transcript)
    : folder_(folder), rewriter_(all_texts(script, sourced)) {
  may_trace_ = !sourced.empty();
  rewriter_.will_be_stopped = expectation.is_stopped;
  rewriter_.marks_early_commands = transcript || expectation.fails;
  rewriter_.expects_failure = expectation.fails;
  rewriter_.expands_aliases |= transcript.has_value();
  const std::vector<std::string> helpers =
      mapped(sourced, [&](auto& file) { return rewriter_.rewrite_sourced(file.text, file.path); });
  const bool helpers_load_code = rewriter_.loads_code;
  std::string command =
      transcript ? std::string(kTranscriptLoop) : rewriter_.rewrite_command(script);
  take_sites();

  number_ = folder.subscribe(log_);
  try {
    // All of it shares the command's first line, so that lines keep their numbers.
    std::string prelude =
        fmt::format(". {0}/strict.bash {0} {1}; ", shell_quoted(folder.path()), number_);
    if (transcript) {
      const std::string path = folder.path() + "/transcript.bash";
      if (access(path.c_str(), F_OK) != 0) create_file(path, kTranscriptBash, 0600);
      prelude += fmt::format(". {} {}; ", shell_quoted(path), *transcript);
    } else if (sourced.empty() && log_.sites.size() == 1 && rewriter_.functions.empty() &&
               !rewriter_.loads_code && !may_call_wrapped_builtin(script)) {
      // Loading takes a fifth of the time of a short command, so this waits for a failure.
      prelude = fmt::format(
          R"(set -Eo pipefail; trap {} ERR; )",
          shell_quoted(R"(set -- "$?" "$LINENO" "${#PIPESTATUS[@]}" "${PIPESTATUS[@]}" "$@"; )" +
                       prelude + R"(__tspec_failed "$@")"));
    }
    reports_when_stopped_ = expectation.is_stopped && rewriter_.runs_commands_side_by_side;
    if (reports_when_stopped_) prelude += "trap __tspec_terminated TERM; ";
    prelude += load_error_keeping() + watch_loaded_code();
    for (std::size_t i = 0; i < sourced.size(); ++i) {
      prelude += fmt::format("__tspec_loading=1; . {}; __tspec_loading=0; ",
                             write_file(helpers[i], sourced[i].path));
    }
    if (helpers_load_code)
      prelude += "__tspec_loading=1; __tspec_refuse_lost_negations; __tspec_loading=0; ";
    if (command.size() > kLongestArgument) command = ". " + write_file(command, "");
    // Under a bare name, bash would search the PATH for itself. The last word is for its messages.
    arguments_ = {kProgram, "--norc", "-c", prelude + command, "bash"};
  } catch (...) {
    folder.unsubscribe(number_);
    throw;
  }
}

// Keeps the sites' numbers, by leaving an empty one in the place of each.
void StrictShell::take_sites() {
  has_files_ |= rewriter_.creates_markers || rewriter_.keeps_errors;
  for (std::size_t i = log_.sites.size(); i < rewriter_.sites.size(); ++i)
    log_.sites.push_back(std::exchange(rewriter_.sites[i], {}));
}

// The command that loads errors.bash, once that is needed.
std::string StrictShell::load_error_keeping() {
  if (!rewriter_.keeps_errors || std::exchange(keeps_errors_, true)) return "";
  return fmt::format(". {}/errors.bash; ", shell_quoted(folder_.path()));
}

// The commands that tell the shell what has changed since the last call.
std::string StrictShell::watch_loaded_code() {
  const std::span functions = std::span(rewriter_.functions).subspan(known_functions_);
  if (!rewriter_.loads_code || (loads_code_ && functions.empty())) return "";
  known_functions_ = rewriter_.functions.size();
  has_files_ = true;
  const std::string names =
      shell_quoted(" " + join({functions.begin(), functions.end()}, " ") + " ");
  return std::exchange(loads_code_, true) ? fmt::format("__tspec_rewritten+={}; ", names)
                                          : fmt::format("__tspec_watch_loaded_code {}; ", names);
}

std::string StrictShell::text_for(std::string_view command, std::string_view before,
                                  std::string_view after, bool may_fail) {
  rewriter_.expects_failure = may_fail;
  const std::string text = rewriter_.rewrite_in_transcript(command);
  take_sites();
  // To hide the last line from a trace would take a quarter of a short command's time.
  may_trace_ |= rewriter_.loads_code || contains(command, "set") || contains(command, "shopt");
  return fmt::format("{}{}{}{}\n\n{}\n{}", load_error_keeping() + watch_loaded_code(), before,
                     text.empty() ? ": " : "", text, after,
                     may_trace_ ? R"({ __tspec_end_command; } 2>>"$__tspec_hidden")"
                                : "__tspec_result=$? __tspec_word=$_");
}

void StrictShell::next_exchange() {
  log_.next_exchange();
  is_failure_judged_ = false;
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

void StrictShell::begin_stopping(pid_t shell) {
  folder_.read_events();
  // A job that is not among these has ended by itself.
  if (reports_when_stopped_ && !log_.is_stopping) {
    const auto pid_of = [](const ProcessInfo& process) { return std::to_string(process.pid); };
    has_files_ = true;
    create_file(fmt::format("{}/{}.alive", folder_.path(), number_),
                " " + join(descendants(shell), " ", pid_of) + " \n", 0600);
  }
  log_.is_stopping = true;
}

std::optional<Failure> StrictShell::judge(std::optional<int> exit_status) {
  folder_.read_events();
  std::optional<Failure> failure = exit_status ? log_.failure_after(*exit_status) : log_.failure();
  is_failure_judged_ |= failure.has_value();
  return failure;
}

// Of such a job bash keeps only the last stage's status, so its notice is all that is left.
void StrictShell::look_for_crashed_pipeline(std::string_view output) {
  if (!loads_code_) return;
  look_for_crash_notice(output);
  const std::string hidden = fmt::format("{}/{}.hidden", folder_.path(), number_);
  if (access(hidden.c_str(), F_OK) != 0) return;
  look_for_crash_notice(read_or_empty(hidden, SIZE_MAX));
  unlink(hidden.c_str());
}

void StrictShell::look_for_crash_notice(std::string_view output) {
  for (const int signal : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT}) {
    const std::size_t at = output.find(fmt::format(" {} ", strsignal(signal)));
    if (at == std::string_view::npos) continue;
    const std::string_view notice = output.substr(at, 500);
    const auto is_own = [&](const Site& site) {
      return site.stages.size() > 1 && contains(output, "| " + site.stages.back().text);
    };
    if (at > 0 && std::isdigit(output[at - 1]) && contains(notice, "  | ") &&
        std::ranges::none_of(log_.sites, is_own))
      log_.add({.kind = Event::Kind::Crashed, .statuses = {128 + signal}});
  }
}

void StrictShell::drop_own_name(std::string& output) const {
  if (!contains(output, "/strict.bash: line ")) return;
  const std::vector<std::string_view> parts = split(output, folder_.path() + "/strict.bash: line ");
  output = join(parts, "bash", [&](const std::string_view& part) {
    return &part == parts.data() ? part : part.substr(std::min(part.find(':'), part.size()));
  });
}

std::string StrictShell::take_hidden_errors() const {
  constexpr std::size_t kReadBytes = 4096;
  if (!keeps_errors_) return "";
  const std::size_t exchange = log_.exchange();
  std::string errors;
  const std::string stem = fmt::format("{}/{}.", folder_.path(), number_);
  const std::string own =
      exchange == 0 ? std::to_string(number_) : fmt::format("{}.{}", number_, exchange);
  for (const std::string& path : {stem + "exec.errors", stem + own + ".errors"}) {
    errors += read_end_or_empty(path, kReadBytes) + "\n";
    std::error_code absent;
    std::filesystem::resize_file(path, 0, absent);
  }
  if (!log_.has_left_on_purpose()) return errors;
  // After an `exec`, no shell is left to collect from the files. Each follows its earlier size.
  const std::string files = read_end_or_empty(stem + "error-files", kReadBytes);
  for (const std::string_view line : split(files, "\n")) {
    const std::size_t blank = line.find(" /");
    if (blank == std::string_view::npos) continue;
    errors += read_end_or_empty(std::string(line.substr(blank + 1)), kReadBytes,
                                std::strtoll(line.data(), nullptr, 10));
  }
  return errors;
}

std::optional<Failure> StrictShell::unjudged_failure() {
  return is_failure_judged_ ? std::nullopt : judge(std::nullopt);
}

}  // namespace tspec::bash

// Runs one command under strict bash, the default shell, in which any unhandled failure counts.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runtime/shell/shell_folder.hpp"

namespace tspec::bash {

inline constexpr const char* kProgram = "/bin/bash";

struct SourcedFile {
  std::string path;
  std::string text;
};

// How the test expects the command to end.
struct Expectation {
  bool is_stopped = false;  // by tspec
  bool fails = false;
};

class StrictShell {
 public:
  // Throws std::runtime_error if a text is not valid bash. With arguments for transcript.bash, the
  // script is not run, but holds the commands that will come.
  StrictShell(ShellFolder& folder, std::string_view script, const std::vector<SourcedFile>& sourced,
              Expectation expectation, const std::optional<std::string>& transcript = std::nullopt);
  StrictShell(const StrictShell&) = delete;
  ~StrictShell();

  const std::vector<std::string>& arguments() const { return arguments_; }
  const FailureLog& log() const { return log_; }

  // What transcript.bash is to run for one command. Throws as the constructor does.
  std::string text_for(std::string_view command, std::string_view before, std::string_view after,
                       bool may_fail);
  // Makes judge() be about the transcript's next command.
  void next_exchange();

  // Call before tspec signals it.
  void begin_stopping(pid_t shell);
  // If true, on SIGTERM the shell waits for its command and reports how that ended.
  bool reports_when_stopped() const { return reports_when_stopped_; }
  bool is_stopping() const { return log_.is_stopping; }

  // bash names strict.bash, with its random path, in the errors of built-ins that it wraps.
  void drop_own_name(std::string& output) const;
  // In the background of loaded code. Call before judge().
  void look_for_crashed_pipeline(std::string_view output);
  // The command's failure, if any. `exit_status` is absent if the shell did not exit by itself.
  std::optional<Failure> judge(std::optional<int> exit_status);
  // A failure that arrived after judge(), as from a substitution that outlived the shell.
  std::optional<Failure> unjudged_failure();

  // The end of what a command that may have failed as expected has sent to a file, a pipe or
  // /dev/null.
  std::string take_hidden_errors() const;

 private:
  std::string write_file(std::string_view text, const std::string& original_path);
  void take_sites();
  void look_for_crash_notice(std::string_view output);

  std::string load_error_keeping();
  std::string watch_loaded_code();

  ShellFolder& folder_;
  Rewriter rewriter_;
  std::size_t known_functions_ = 0;
  FailureLog log_;
  std::size_t number_ = 0;
  std::vector<std::string> arguments_;
  bool may_trace_ = false;  // by `set -x`
  bool has_files_ = false;
  bool loads_code_ = false;
  bool keeps_errors_ = false;
  bool reports_when_stopped_ = false;
  bool is_failure_judged_ = false;
};

}  // namespace tspec::bash

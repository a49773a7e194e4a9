// Turns the events that strict.bash reports into the failure that a command is judged by.
#pragma once

#include <bitset>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/shell/rewrite.hpp"

namespace tspec::bash {

struct Event {
  enum class Kind {
    Failed,
    Succeeded,   // a command after `!`
    Undecided,   // a condition whose grep has matched after another stage failed
    Ended,       // statuses of which only a crash or a missing program counts
    Crashed,     // the same, of no site
    JobFailed,   // and nobody asked for its status
    JobRunning,  // when the shell ended; the status is its pid
    Exit,
    Exec,
  };
  // Who reports: a shell whose status only tspec sees, a subshell, or part of a background job.
  enum class Role { Top, Inner, Job };

  std::size_t command_number = 0;
  Kind kind = Kind::Failed;
  Role role = Role::Top;
  bool is_loading = false;  // a SOURCE
  std::size_t site = 0;
  std::size_t substitution = 0;  // the site of the one that it is in
  std::size_t line = 0;
  std::string file;
  std::vector<int> statuses;   // by stage
  std::vector<int> unstarted;  // stages whose redirections or expansions failed
  std::string command;
};

inline constexpr std::string_view kEventEnd = "\036\t";

// Without its end. Nothing if it is malformed.
std::optional<Event> parse_event(std::string_view text);

struct Failure {
  enum class Kind { Failed, Succeeded, Undecided, ShellError };

  Kind kind = Kind::Failed;
  int status = 1;
  std::string file;       // empty in the command itself
  std::size_t line = 0;   // 0 if it is not known
  std::size_t stage = 0;  // from 1, in a pipeline
  bool has_reader = false;
  bool is_in_substitution = false;
  std::string command;

  // "line 2 of helpers.sh, stage 1"
  std::string place() const;
  // Whether the shell could not do what it was to do before the program, such as `cd`.
  bool is_of_preparation() const;
};

class FailureLog {
 public:
  std::vector<Site> sites;
  // The user's name for each rewritten file.
  std::map<std::string, std::string> original_paths;

  // From then on, what fails does so because tspec stops it, unless it crashed or was missing.
  bool is_stopping = false;
  // The shell has outlived a program that tspec stopped, and has printed this line about it.
  bool has_said_terminated = false;

  void add(const Event& event);

  // The first unhandled failure, unless there was a crash, a missing program or a shell error.
  std::optional<Failure> failure() const;
  // The same for a shell that has exited, which may itself have given up.
  std::optional<Failure> failure_after(int shell_status) const;
  // The command of a background job that outlived the shell.
  const std::string* running_job(int pid) const;

 private:
  static constexpr std::size_t kStatuses = 256;

  void add_failure(const Event& event);
  void add_crashes(const Event& event);
  Failure describe(const Event& event, std::size_t stage) const;
  bool is_subshell(const Event& event, std::size_t stage) const;
  const Site* site_of(const Event& event) const;

  std::optional<Failure> shell_error_;
  std::optional<Failure> abnormal_;
  std::optional<Failure> first_top_;
  std::vector<Failure> first_inner_;  // of each status, in the order of arrival
  std::bitset<kStatuses> explained_;  // statuses that some subshell has accounted for
  bool has_left_on_purpose_ = false;  // by `exit` or `exec`
  std::map<int, std::string> running_jobs_;
};

}  // namespace tspec::bash

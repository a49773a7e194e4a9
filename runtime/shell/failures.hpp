// Turns the events that strict.bash reports into the failure that decides a command's result.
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
    Crashed,     // the same, with no known Site
    JobFailed,   // a background job whose status nobody waited for
    Unwatched,   // the same, found by a stage of it or as tspec stops the shell
    JobRunning,  // its pid, as its shell exits; without a site, as it is signalled
    Refuted,     // a program after `!` has failed
    Exit,
    Exec,
    Words,     // the tokens of a command that may lack a file
    Negated,   // the same, under a `!`
    Exited,    // before an `|| exit`
    Returned,  // before an `|| return`, in the last command
  };
  // Who reports: a shell whose status only tspec sees, a subshell, or part of a background job.
  enum class Role { Top, Inner, Job };

  std::size_t command_number = 0;
  std::size_t exchange = 0;  // in a transcript, which of its commands, from 1
  Kind kind = Kind::Failed;
  Role role = Role::Top;
  bool is_loading = false;   // while loading a SOURCE file
  bool is_computed = false;  // in a computed `eval` that is the last command, if that was marked
  bool is_early = false;     // a later command was left out or got its result, if that was marked
  std::size_t site = 0;
  std::size_t substitution = 0;  // the Site of the enclosing substitution
  std::size_t line = 0;
  std::string file;
  std::vector<int> statuses;   // by stage
  std::vector<int> unstarted;  // stages whose redirections or expansions failed
  std::string command;
};

inline constexpr std::string_view kEventEnd = "\036\t";

// `text` excludes kEventEnd. Nothing if it is malformed.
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
  bool is_computed = false;  // these two as for an Event
  bool is_early = false;
  std::string command;
  std::vector<std::string> stages;  // of its pipeline, if they are known
  std::string second_failure;       // of a later stage or a job, in words
  std::string cause;                // of a ShellError, unless only the output tells it

  // "line 2 of helpers.sh, stage 1"
  std::string place() const;
  // Whether the shell failed in its preparation, such as `cd`, before running the program.
  bool is_of_preparation(std::string_view output) const;
};

class FailureLog {
 public:
  std::vector<Site> sites;
  // The user's name for each rewritten file.
  std::map<std::string, std::string> original_paths;

  // Set once tspec stops the command. Only a crash or a missing program counts after that.
  bool is_stopping = false;
  // The shell has printed "Terminated" about a program that tspec stopped.
  bool has_said_terminated = false;

  void add(const Event& event);
  // From now on it is about the next command of a transcript, whose events may have come already.
  void next_exchange();
  std::size_t exchange() const { return exchange_; }

  // The first unhandled failure, unless there was a crash, a missing program or a shell error.
  std::optional<Failure> failure() const;
  // The same for a shell that has exited, perhaps with an error of its own.
  std::optional<Failure> failure_after(int shell_status) const;
  bool has_refuted() const { return has_refuted_; }
  bool has_left_on_purpose() const { return has_left_on_purpose_; }
  // That of a pipeline before `|| exit` or `|| return`.
  const std::optional<Failure>& passed_on() const { return passed_on_; }
  // The command of a background job that outlived the shell.
  const std::string* running_job(int pid) const;

 private:
  static constexpr std::size_t kStatuses = 256;

  void add_failure(const Event& event);
  void add_words(const Event& event);
  void add_crashes(const Event& event);
  Failure describe(const Event& event, std::size_t stage) const;
  bool is_subshell(const Event& event, std::size_t stage) const;
  const Site* site_of(const Event& event) const;

  std::size_t exchange_ = 0;
  std::multimap<std::size_t, Event> early_events_;
  std::optional<Failure> shell_error_;
  std::optional<Failure> returned_;  // a shell error, if a `return` ends the step
  std::optional<Failure> passed_on_;
  std::optional<Failure> abnormal_;
  std::optional<Failure> first_top_;
  std::vector<Failure> first_inner_;  // of each status, in the order of arrival
  std::bitset<kStatuses> explained_;  // statuses that some subshell has accounted for
  bool has_left_on_purpose_ = false;  // by `exit` or `exec`
  bool has_refuted_ = false;
  std::map<int, std::string> running_jobs_;
};

}  // namespace tspec::bash

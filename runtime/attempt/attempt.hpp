// The state of one attempt at a test, on which generated code calls the steps.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "runtime/attempt/expected_files.hpp"
#include "runtime/attempt/property.hpp"
#include "runtime/attempt/settings.hpp"
#include "runtime/attempt/workplace.hpp"
#include "runtime/regex/regex.hpp"

namespace tspec {

// A BEFORE, an AFTER or a service's command.
struct Background {
  Command* command;
  const Step* step;
  std::string path;      // its PATH
  bool is_sound = true;  // false once its end has been reported
  pid_t process = 0;     // the one it was started for, once that is known
};

// The command under test that ran last.
struct FinishedCommand {
  Span span;
  const Command* command = nullptr;
  CommandResult outcome;
  Exit exit;
  std::string folder;
  bool is_split = false;
  bool was_stopped = false;  // at its deadline, under TIMEOUT_OK
  // Where the output after the READY line starts, by Stream.
  std::array<std::size_t, 3> after_ready{};
  std::vector<std::pair<Regex, std::string>> scrubs;
};

// A step that has been judged while a child of its command could still print.
struct UnfinishedOutput {
  Command* command;
  std::shared_ptr<FinishedCommand> judged;
  std::vector<const Step*> checks;
};

// The time of all of an attempt's commands under test, and the most memory that one took.
struct Measurement {
  std::chrono::nanoseconds elapsed{};
  std::int64_t max_rss = 0;
};

// Leaves an expression after the attempt has been told what went wrong.
class AlreadyReported : public EvaluationError {
 public:
  AlreadyReported() : EvaluationError("the subject failed") {}
};

class Attempt : public Situation {
 public:
  Attempt(const Workplace& workplace, const Test& tested, const std::vector<Measurement>& earlier);
  Attempt(const Attempt&) = delete;

  const Workplace& place;
  const Test& test;
  Arena arena;
  Evaluator evaluator;
  Settings settings;
  Stage stage = kStarted;
  std::unique_ptr<Supervisor> processes;
  AttemptResult result;

  std::vector<Background> backgrounds;
  std::optional<std::string> next_input;
  bool splits_next = false;
  std::shared_ptr<FinishedCommand> finished;
  std::vector<UnfinishedOutput> unfinished_outputs;
  std::size_t output_bytes = 0;
  ExpectedFiles expected_files;
  std::set<std::string> fixture_paths;
  std::optional<Log> surroundings;  // for -v
  std::map<std::string, std::string, std::less<>> captures;
  std::vector<std::pair<const Step*, ServiceAddress>> services;
  const std::vector<Measurement>& earlier_samples;
  Measurement measured;
  std::vector<Finding> pending_updates;  // failures that an update would mend
  std::optional<Channel> to_outside;     // set inside a pid namespace
  bool has_run = false;                  // a command under test was judged, or a service served

  PropertySettings property;
  std::optional<ExampleState> example;
  std::map<const Step*, Command*> subjects;  // those that are running
  bool calls_in_place = false;  // this process may crash, and calls NATIVE subjects itself

  // Each records why the attempt will not pass, and returns false. The first status stays.
  bool fail(Status status, Finding finding);
  bool skip(std::string reason);
  bool cancelled();
  bool reject(const Step& step, std::string why);
  // Takes over what became of shared work, or of the part in a pid namespace. True if it passed.
  bool adopt(AttemptResult other);
  bool is_passing() const { return result.status == Status::Pass; }

  std::string text(const Step& step, std::size_t argument = 0);
  std::vector<std::string> texts(const Step& step);
  Regex regex(const Step& step);

  std::string working_folder();
  std::vector<std::string> environment() { return environment_for(settings); }
  std::vector<std::string> environment_for(const Settings& chosen);
  ShellInvocation invocation_for(const Template& script);
  // For a fork of this process that calls NATIVE subjects. It outlives any example.
  ShellInvocation native_invocation(std::function<void()> body);
  // Its log is shown under the directive's own words.
  Command& start_helper(const Step& step, ShellInvocation invocation, bool in_background = false);
  // What the other commands printed.
  std::vector<Log> helper_logs();

  // Asks the dispatcher. Nothing if the run was cancelled meanwhile.
  std::optional<Message> ask(const Message& question, bool yields_to_cancel = true);

  // Call once, after the generated code has returned.
  AttemptResult conclude();

  std::string folder() override;
  std::string home() override;
  Slot call(const Step& subject, Slot arguments, const Type& types, const Type& returned) override;
  int port() override;
  bool has_port() const { return port_ != 0; }
  int before_pid() override;
  std::string program() override;
  std::string program_file() override;
  const CommandResult& outcome() override;
  std::string capture(std::string_view name) override;
  ServiceAddress service(std::string_view name) override;
  std::string image(std::string_view reference) override;
  void consult(std::string_view kind, std::string_view subject) override;
  std::string command_folder() override { return finished ? finished->folder : ""; }

 private:
  std::string own_home();
  void remove_folders();
  bool may_be_reused() const;

  bool keeps_facts_ = may_be_reused();
  Clock::time_point started_ = Clock::now();
  std::string folder_;
  std::string home_;                            // made when it is first used
  std::optional<std::string> home_before_env_;  // while an ENV that sets HOME is evaluated
  int port_ = 0;
};

}  // namespace tspec

// One pass through a procedure: the state on which generated code calls the steps. Each attempt,
// each example of a property and each piece of shared work gets a new one.
#pragma once

#include <map>
#include <set>

#include "base/secrets.hpp"
#include "runtime/attempt/attempt.hpp"
#include "runtime/attempt/live_command.hpp"

namespace tspec {

namespace steps {
struct SnapshotVerdict;
}

// A BEFORE, an AFTER or a service's command.
struct Background {
  Command* command;
  const Step* step;
  std::string path;          // its PATH
  bool is_reported = false;  // its exit was already reported
  pid_t process = 0;         // its main process, once known
};

// A command whose checks have run while one of its children could still write more output.
struct UnfinishedOutput {
  Command* command;
  std::shared_ptr<FinishedCommand> judged;
  std::vector<const Step*> checks;
};

// A call of a RUN subject that did not exit with 0. That is allowed once its exit_code is read.
struct FailedCall {
  const Step* subject;
  std::string request;  // its command and input, which equal calls share
  Slot result;
  Exit exit;
  std::vector<Log> logs;
  bool is_code_read = false;
};

// The commands of an execution, and what it has gathered about them.
struct StartedScript {
  std::string text;
  std::string folder;
};

struct Commands {
  std::vector<StartedScript> scripts;  // only under --update
  std::vector<Background> backgrounds;
  std::optional<std::string> next_input;
  bool is_next_input_exact = false;
  bool splits_next = false;
  bool converses_next = false;
  std::shared_ptr<DialogueRecording> recording;  // if the latest command has a dialogue
  std::unique_ptr<LiveCommand> running;          // from `run` to `await_exit`
  std::shared_ptr<FinishedCommand> finished;
  std::shared_ptr<steps::SnapshotVerdict> transcript;  // from `transcript` to `expect_transcript`
  std::vector<UnfinishedOutput> unfinished_outputs;
  std::vector<FailedCall> failed_calls;
  std::size_t output_bytes = 0;
  SecretPieces secret_pieces;
  std::unique_ptr<Log> environment_log;  // working directory and environment, for -v
};

struct PerformedAction {
  const op::Action* action;
  std::vector<Slot> values;  // that it has drawn
  std::vector<std::shared_ptr<FinishedCommand>> commands;
};

// Extra state for an execution that runs one example of a property.
struct ExampleState {
  const PinStep* pinned = nullptr;
  const std::vector<std::vector<std::string>>* known_failures = nullptr;
  std::vector<std::string> labels;
  std::vector<PerformedAction> actions;
  std::optional<std::vector<std::string>> distinct_items;
  const Step* rejected_by = nullptr;
  std::string rejection;  // empty for an ASSUME
  bool is_excluded = false;
  // Each is made when it is first used.
  std::string folder;
  std::string home;

  void remove_folders();
};

// Aborts the evaluation of an expression whose failure the execution has already recorded.
class AlreadyReported : public EvaluationError {
 public:
  AlreadyReported() : EvaluationError("the subject failed") {}
};

// Installs itself as the evaluator's EvaluationContext for its lifetime.
class Execution : public EvaluationContext {
 public:
  Execution(Attempt& whole, Stage start);
  Execution(const Execution&) = delete;
  ~Execution() override { attempt.evaluator.context = outer_; }

  Attempt& attempt;
  Stage stage;
  ExecutionResult result;
  Commands commands;
  std::set<std::string> fixture_paths;
  std::map<const char*, std::string>
      noted_lets;  // their values as shown, by their directives' text
  ExampleState* example = nullptr;
  const Procedure* procedure = nullptr;  // the one that is running

  const WorkerContext& worker() const { return attempt.worker; }
  const Test& test() const { return attempt.test; }
  const Settings& settings() const { return attempt.settings; }
  Evaluator& evaluator() const { return attempt.evaluator; }
  Supervisor& processes() const { return *attempt.processes; }

  // Calls the procedure's generated code.
  void run(const Procedure& called);

  // Each records why the execution does not pass, and returns false. The first status wins.
  bool fail(Status status, Finding finding);
  bool skip(std::string reason);
  bool cancelled();
  bool reject(const Step& step, std::string why);
  // Merges in the result of shared work (such as a BUILD) or of an example. True if that passed.
  bool adopt(AttemptResult other);
  bool is_passing() const { return result.status == Status::Pass; }

  std::string text(const Template& text) const { return evaluator().render(text); }
  std::vector<std::string> texts(const std::vector<Template>& texts) const;
  Regex regex(const Template& regex) const;
  ScreenSize screen_size() const;

  std::vector<std::string> environment() { return environment_for(settings().commands); }
  std::vector<std::string> environment_for(const CommandSettings& chosen);
  ShellInvocation invocation_for(const Template& script);
  // For a process that calls NATIVE subjects. It outlives any example.
  ShellInvocation native_invocation();
  // Starts a command that is not under test, such as a SETUP. The directive labels its log.
  Command& start_helper(const Step& step, ShellInvocation invocation, bool in_background = false);
  // What the commands other than those under test printed.
  std::vector<Log> helper_logs();

  std::string folder() override;
  std::string home() override;
  Slot call(const Step& subject, Slot arguments, const Type& types, const Type& returned) override;
  void note_exit_code_read(Slot record) override;
  void await_lingering_processes() override;
  int port() override { return attempt.port(); }
  int before_pid() override;
  std::string program() override { return text(settings().program->text); }
  std::string program_file() override;
  const CommandResult& outcome() override;
  std::string capture(std::string_view name) override;
  std::vector<std::vector<std::string>> calls(std::string_view mock) override;
  std::vector<std::string> screen_lines() override { return screen().lines(); }
  std::vector<WrittenRow> written_rows() override { return screen().written_rows(); }
  Cursor cursor() override { return screen().cursor(); }
  std::optional<StyledText> cell(std::int64_t row, std::int64_t column) override;
  ServiceAddress service(std::string_view name) override;
  std::string image(std::string_view reference) override;
  void record_dependency(Input::Kind kind, std::string_view subject) override;
  void note_read_path(const std::string& path) override;
  std::string command_folder() override;

  // Whether a condition on the screen holds if nothing is drawn, and so only says what is absent.
  bool holds_for_blank_screen(const Formula& condition);

 private:
  const terminal::Emulator& screen() const;
  void add_feedback_variables(std::vector<std::string>& variables) const;
  std::string own_home();
  std::string subfolder(const std::string& name);
  std::string working_folder();

  EvaluationContext* outer_;
  const terminal::Emulator* blank_screen_ = nullptr;
  std::optional<std::string> home_before_env_;  // while an ENV that sets HOME is evaluated
};

}  // namespace tspec

// The state of one attempt (one try) at a test, shared by all the examples of a property.
#pragma once

#include <map>
#include <memory>

#include "runtime/attempt/expected_files.hpp"
#include "runtime/attempt/settings.hpp"
#include "runtime/attempt/worker_context.hpp"

namespace tspec {

class Attempt {
 public:
  Attempt(const WorkerContext& context, const Test& tested,
          const std::vector<Measurement>& earlier);
  Attempt(const Attempt&) = delete;
  ~Attempt();

  const WorkerContext& worker;
  const Test& test;
  const std::vector<Measurement>& earlier_samples;
  Arena arena;
  Evaluator evaluator;
  Settings settings;
  std::unique_ptr<Supervisor> processes;
  ExpectedFiles expected_files;
  std::set<std::string> read_paths;  // by expressions, under --update
  std::vector<std::pair<const NeedStep*, ServiceAddress>> services;
  std::map<const Step*, Command*> subjects;  // running SUBJECT processes
  bool has_stopped_command = false;          // at its deadline, under TIMEOUT_OK
  bool lacks_program = false;                // a command was not found, which is no known bug
  bool calls_in_place = false;  // this process is a disposable fork, and calls NATIVE directly
  feedback::Coverage* coverage = nullptr;  // under `tspec fuzz`
  bool may_be_observed = true;
  std::unique_ptr<ResultChannel> to_observer;  // in the fork that is observed
  bool is_judged = false;                      // by that fork
  bool was_disturbed = false;                  // observing may have changed the verdict

  const std::string& folder() const { return folder_; }
  // Beside TMP and not in it, because TMP starts empty.
  std::string program_file() const { return folder_ + ".prog"; }
  std::string mock_folder() const { return folder_ + ".mocks"; }
  // Both are allocated on first use.
  const std::string& home();
  int port();
  bool has_port() const { return port_ != 0; }
  bool has_objectives() const;
  // If so, the result must record the external state that the test read.
  bool may_be_cached() const { return may_be_cached_; }

  // Sends a request to the dispatcher and waits for the reply. Nothing if the run is cancelled.
  std::optional<ToWorker> ask(const FromWorker& question,
                              const std::function<bool(const ToWorker&)>& is_answer,
                              bool yields_to_cancel = true);

  // Produces the attempt's result. Call once, after the generated code has returned.
  ExecutionResult conclude(Execution& execution);

 private:
  void judge(Execution& execution);
  void remove_folders(Execution& execution);

  EvaluationContext outside_;
  bool may_be_cached_;
  Clock::time_point started_ = Clock::now();
  std::string folder_;
  std::string home_;
  int port_ = 0;
};

}  // namespace tspec

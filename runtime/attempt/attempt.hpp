// What lasts for one attempt at a test, through all the examples of a property.
#pragma once

#include <map>
#include <memory>

#include "runtime/attempt/expected_files.hpp"
#include "runtime/attempt/settings.hpp"
#include "runtime/attempt/workplace.hpp"

namespace tspec {

class Attempt {
 public:
  Attempt(const Workplace& workplace, const Test& tested, const std::vector<Measurement>& earlier);
  Attempt(const Attempt&) = delete;

  const Workplace& place;
  const Test& test;
  const std::vector<Measurement>& earlier_samples;
  Arena arena;
  Evaluator evaluator;
  Settings settings;
  std::unique_ptr<Supervisor> processes;
  ExpectedFiles expected_files;
  std::vector<std::pair<const NeedStep*, ServiceAddress>> services;
  std::map<const Step*, Command*> subjects;  // those that are running
  bool calls_in_place = false;  // this process may crash, and calls NATIVE subjects itself

  const std::string& folder() const { return folder_; }
  // Beside TMP and not in it, because TMP starts empty.
  std::string program_file() const { return folder_ + ".prog"; }
  // These two are chosen when they are first asked for.
  const std::string& home();
  int port();
  bool has_port() const { return port_ != 0; }
  // Whether its result must say what it has read from outside.
  bool may_be_cached() const { return may_be_cached_; }

  // Asks the dispatcher. Nothing if the run was cancelled meanwhile.
  std::optional<ToWorker> ask(const FromWorker& question,
                              const std::function<bool(const ToWorker&)>& is_answer,
                              bool yields_to_cancel = true);

  // Call once, after the generated code has returned.
  ExecutionResult conclude(Execution& execution);

 private:
  void remove_folders(Execution& execution);

  Situation outside_;
  bool may_be_cached_;
  Clock::time_point started_ = Clock::now();
  std::string folder_;
  std::string home_;
  int port_ = 0;
};

}  // namespace tspec

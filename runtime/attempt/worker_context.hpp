// The options and per-worker resources that attempts use, and the entry point that runs one.
#pragma once

#include <memory>
#include <span>
#include <string>

#include "runtime/attempt/folders.hpp"
#include "runtime/attempt/instrumentation.hpp"
#include "runtime/attempt/messages.hpp"
#include "runtime/attempt/pass_cache.hpp"
#include "runtime/feedback/coverage.hpp"
#include "runtime/plan/plan.hpp"
#include "runtime/plan/policy.hpp"
#include "runtime/process/supervisor.hpp"

namespace tspec {

// One core's part of `tspec fuzz` for one property.
struct FuzzShare {
  std::uint64_t stream;
  Clock::time_point deadline;
  feedback::FuzzStatus* status;  // the first of those of all the property's shares
};

struct SearchProfile {
  std::string name;
  std::uint64_t seed = 0;
  std::uint64_t examples = 1;
  std::optional<std::vector<std::uint64_t>> replay;
  std::function<FuzzShare(const Test&)> share_of;
};

// With Only, a test is skipped after its last BUILD, its result's `command` lists the builds, and
// its logs are their output.
enum class Builds { Included, Skipped, Only };

// The reason for which a test is skipped once its shell has been opened.
inline constexpr std::string_view kShellWasOpened = "a shell was opened in its place";

struct AttemptOptions {
  // The command line that runs a test again, with any further option. May be null.
  std::function<std::string(const TestIdentity&, const std::string& option)> rerun_command;
  SearchProfile search;
  std::set<std::string, std::less<>> advisory_checks;
  std::map<std::string, std::string, std::less<>> images;  // reference to pinned digest
  std::shared_ptr<PassCache> cache;                        // null if no pass may be reused
  bool observes = false;                                   // the tests with CACHE that run
  std::set<ServiceId> observed_services;
  std::string originals;  // if set, the folder for copies of what they are about to change
  // A shared directory through which several machines run each BUILD only once; may be empty.
  std::string shared_builds;
  const Instrumentation* instrumentation = nullptr;  // under --coverage
  Builds builds = Builds::Included;
  // How many idle jobs each running test may use. It is in shared memory, or null.
  std::atomic<std::size_t>* spare_jobs = nullptr;
  bool checks_requirements = true;
  bool keeps_passing_logs = false;
  bool shows_environment = false;  // log each test's directory and environment
  bool keeps_failed_folders = false;
  bool updates_snapshots = false;
  bool updates_thresholds = false;
  bool opens_shell = false;  // in place of the test's first command
  // Under --no-capture, the descriptor to which output is copied as it arrives.
  int echo = -1;
  // The user may be in a debugger, so the command has no deadline.
  bool is_interactive = false;
};

struct WorkerContext {
  const World& world;
  const MachineCode& code;
  const AttemptOptions& options;
  std::string scratch;  // the run's temporary folder
  std::size_t slot = 0;
  std::size_t slots = 1;
  WorkerSignals signals;
  WorkerChannel& dispatcher;
  Folders& folders;
  std::vector<std::string> default_variables;
};

// Runs a test, as often as its SLOs ask, or a service until it is told to stop. Afterwards the
// process has no children, unless one could not be killed.
AttemptResult run_attempt(const WorkerContext& context, const Test& test);

std::span<const OperationEntry> operation_entries();

}  // namespace tspec

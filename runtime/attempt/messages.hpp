// The messages between the dispatcher and its workers.
#pragma once

#include <variant>

#include "runtime/process/channel.hpp"
#include "runtime/results/result.hpp"
#include "runtime/values/evaluation_context.hpp"

namespace tspec {

using TestId = std::size_t;     // index in the plan
using ServiceId = std::size_t;  // the id of its procedure

namespace message {

// clang-format off
struct RunTest { TestId test; };
struct RunService { ServiceId service; };
struct Finished { AttemptResult result; bool has_leftovers = false; };  // unkillable processes

// Asks to do once-per-run work, such as a BUILD. The first worker to ask gets Proceed.
struct Claim { std::string work; bool runs_alone = false; };
struct Proceed { std::string work; };
struct WorkDone { std::string work; AttemptResult result; };

// A test needs a service. The dispatcher pings its worker, and passes the state on.
struct Need { ServiceId service; };
struct Ping {};
struct ServiceState { ServiceId service; AttemptResult result; ServiceAddress address; };
struct StopService {};

using ToWorker = std::variant<RunTest, RunService, Proceed, WorkDone, Ping, ServiceState, StopService>;
using FromWorker = std::variant<Finished, Claim, WorkDone, Need, ServiceState>;
// clang-format on

}  // namespace message

using message::FromWorker;
using message::ToWorker;
using WorkerChannel = Channel<ToWorker, FromWorker>;

// The total time and the peak memory of an execution's commands under test.
struct Measurement {
  std::chrono::nanoseconds elapsed{};
  std::int64_t max_rss = 0;
};

// The result of one execution. A fork of the worker sends it back, if observed or isolated.
struct ExecutionResult : AttemptResult {
  bool has_run = false;  // a command under test was checked, or a service came up
  std::map<std::string, std::string, std::less<>> captures;
  Measurement measured;
  std::size_t wanted_samples = 1;
  std::vector<Finding> pending_updates;  // failures that an update would fix
};

using ResultChannel = Channel<ExecutionResult, ExecutionResult>;

}  // namespace tspec

// --queue and --build: from the options to a job, or to the results of a whole build.
#pragma once

#include "driver/run/request.hpp"
#include "driver/run_planner.hpp"
#include "runtime/scheduling/executor.hpp"

namespace tspec {

// Moves the password of a Redis URL among the arguments to TSPEC_QUEUE_PASSWORD, and overwrites it
// in `arguments`. Then no message can quote it, and `ps` does not show it.
std::vector<std::string> without_queue_password(std::span<char*> arguments);

// All throw UserError for a bad option.
void require_valid(const QueueOptions& options);

// `planner` and `workspace` must outlive the executor.
std::unique_ptr<Executor> queue_executor(const RunRequest& request, const Workspace& workspace,
                                         RunPlanner& planner, const Plan& plan,
                                         const RunOptions& options, RunResult heading);

RunResult merge_queue(const QueueOptions& options, const std::string& timeout,
                      const ReportPaths& outputs, Notices& notices);

}  // namespace tspec

// tspec run --on slurm: what the tasks are told, through a folder that all nodes share. A task is
// named by that folder and its number, as in FOLDER/3; it leaves FOLDER/3.json and FOLDER/3.log.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "driver/run/request.hpp"
#include "driver/workspace.hpp"
#include "runtime/policy/novelty.hpp"
#include "runtime/scheduling/executor.hpp"

namespace tspec {

// Throws UserError. `request` and `attempt` must outlive the executor.
std::unique_ptr<Executor> slurm_executor(const RunRequest& request, const Workspace& workspace,
                                         const Plan& plan, const AttemptOptions& attempt,
                                         std::optional<KnownIds> known);

// In a task: keeps its own tests, and throws UserError if one is gone.
void narrow_to_task(const std::string& task, std::vector<const Test*>& tests);
// In a task: loads the shared image and build settings into `attempt`. Returns the known ids.
std::optional<KnownIds> join_tasks(const std::string& task, AttemptOptions& attempt);

}  // namespace tspec

#include "tools/slurm/job_array.hpp"

#include <fmt/core.h>

#include <charconv>
#include <stdexcept>

#include "base/strings.hpp"
#include "base/variables.hpp"
#include "base/visible.hpp"
#include "runtime/process/helper.hpp"

namespace tspec::slurm {
namespace {

using enum TaskState::Phase;

// A user's defaults, such as SQUEUE_PARTITION or SBATCH_WAIT, could hide tasks or block.
std::string ask(std::vector<std::string> line) {
  std::vector<std::string> environment = inherited_environment();
  std::erase_if(environment, [](const std::string& entry) {
    const std::string_view name = variable_name(entry);
    return name.starts_with("SQUEUE_") || name.starts_with("SCANCEL_") || name == "SBATCH_WAIT";
  });
  return ask_helper(std::move(line), ".", std::chrono::seconds(60), std::move(environment));
}

// A reason such as PartitionTimeLimit is not final: it is that of just one of the job's partitions.
TaskState::Phase phase_of(std::string_view state, std::string_view reason) {
  if (is_among(state, {"COMPLETED", "FAILED"})) return Exited;
  if (is_among(state, {"RUNNING", "SIGNALING", "RESIZING"})) return Running;
  if (is_among(state, {"BOOT_FAIL", "CANCELLED", "DEADLINE", "NODE_FAIL", "OUT_OF_MEMORY",
                       "PREEMPTED", "REVOKED", "SPECIAL_EXIT", "TIMEOUT"}) ||
      is_among(reason, {"DependencyNeverSatisfied", "launch failed requeued held"}))
    return Lost;
  return Queued;
}

}  // namespace

std::string JobArrays::submit(const std::string& indexes) {
  std::vector<std::string> line = {"sbatch"};
  line.insert(line.end(), options_.begin(), options_.end());
  if (cluster_) line.push_back("--clusters=" + *cluster_);
  // Last, so that they hold. Slurm's own requeueing would repeat a task without anyone's knowing.
  line.insert(line.end(), {"--parsable", "--no-requeue", "--output=/dev/null",
                           "--job-name=" + name_, "--array=" + indexes, "--wrap=" + command_});
  const std::string answer = ask(std::move(line));
  const std::string_view last = split(trim(answer), "\n").back();
  const std::string_view id = last.substr(0, last.find(';'));
  if (id.empty() || id.find_first_not_of("0123456789") != std::string_view::npos)
    throw std::runtime_error("sbatch gave no job id, but " + in_quotes(answer));
  if (id.size() + 1 < last.size()) cluster_ = last.substr(id.size() + 1);
  return std::string(id);
}

std::vector<std::string> JobArrays::on_cluster(std::vector<std::string> line) const {
  if (cluster_) line.push_back("--clusters=" + *cluster_);
  return line;
}

std::map<TaskId, TaskState> JobArrays::states() const {
  const std::string answer =
      ask(on_cluster({"squeue", "--noheader", "--all", "--array", "--states=all", "--name=" + name_,
                      "--format=%F|%K|%T|%r"}));
  std::map<TaskId, TaskState> states;
  for (const std::string_view line : split(trim(answer), "\n")) {
    const auto fields = split(line, "|");
    if (fields.size() < 4) continue;
    std::size_t index = 0;
    std::from_chars(fields[1].begin(), fields[1].end(), index);
    const std::string_view reason = fields[3];
    states[{std::string(fields[0]), index}] = {
        phase_of(fields[2], reason),
        reason == "None" ? std::string(fields[2]) : fmt::format("{} ({})", fields[2], reason)};
  }
  return states;
}

void JobArrays::cancel(const TaskId& task) const {
  std::vector<std::string> line = on_cluster({"scancel", "--quiet"});
  line.push_back(fmt::format("{}_{}", task.first, task.second));
  ask(std::move(line));
}

void JobArrays::cancel_all() const { ask(on_cluster({"scancel", "--quiet", "--name=" + name_})); }

std::string JobArrays::cancel_command() const {
  return join(on_cluster({"scancel", "--name=" + name_}), " ");
}

}  // namespace tspec::slurm

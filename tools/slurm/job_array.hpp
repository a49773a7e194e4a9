// Slurm job arrays, via sbatch, squeue and scancel. Throws std::runtime_error with Slurm's message.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace tspec::slurm {

struct TaskState {
  enum class Phase {
    Queued,
    Running,
    Exited,  // by itself, with any code; or so long ago that Slurm has forgotten it
    Lost,    // ended by Slurm, or never going to start
  };

  Phase phase = Phase::Exited;
  std::string words = "ended";  // "PENDING (Resources)"
};

// The job id and the array index.
using TaskId = std::pair<std::string, std::size_t>;

// Tracks jobs by a unique name, which also finds a job whose id sbatch never returned.
class JobArrays {
 public:
  JobArrays(std::string name, std::string command, std::vector<std::string> options)
      : name_(std::move(name)), command_(std::move(command)), options_(std::move(options)) {}

  // `indexes` is like "1-4" or "3". Returns the job's id.
  std::string submit(const std::string& indexes);
  std::map<TaskId, TaskState> states() const;
  void cancel(const TaskId& task) const;
  void cancel_all() const;
  // The command to show the user if cancel_all() fails.
  std::string cancel_command() const;

 private:
  std::vector<std::string> on_cluster(std::vector<std::string> line) const;

  std::string name_;
  std::string command_;
  std::vector<std::string> options_;
  // The first job's cluster, if sbatch named it. Job ids are unique only within a cluster.
  std::optional<std::string> cluster_;
};

}  // namespace tspec::slurm

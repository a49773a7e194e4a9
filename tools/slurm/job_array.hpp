// Job arrays, through sbatch, squeue and scancel. All throw std::runtime_error in Slurm's words.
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

// A task's job and its index in that.
using TaskId = std::pair<std::string, std::size_t>;

// All jobs of one name, which must be unique: even a job whose submission went unanswered has it.
class JobArrays {
 public:
  JobArrays(std::string name, std::string command, std::vector<std::string> options)
      : name_(std::move(name)), command_(std::move(command)), options_(std::move(options)) {}

  // `indexes` is like "1-4" or "3". Returns the job's id.
  std::string submit(const std::string& indexes);
  std::map<TaskId, TaskState> states() const;
  void cancel(const TaskId& task) const;
  void cancel_all() const;
  // For the user, if that fails.
  std::string cancel_command() const;

 private:
  std::vector<std::string> on_cluster(std::vector<std::string> line) const;

  std::string name_;
  std::string command_;
  std::vector<std::string> options_;
  // Where the first job went, if sbatch said so. An id means another job on any other cluster.
  std::optional<std::string> cluster_;
};

}  // namespace tspec::slurm

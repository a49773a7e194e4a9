// Runs a plan on a cluster: a Slurm task for each shard, from submission to the joined results.
#pragma once

#include "base/diagnostics.hpp"
#include "runtime/scheduling/executor.hpp"
#include "tools/merging/merge.hpp"
#include "tools/slurm/job_array.hpp"

namespace tspec {

struct SlurmOptions {
  std::vector<std::vector<const Test*>> shards;
  std::vector<std::string> sbatch_options;
  std::chrono::nanoseconds queue_timeout{};
  // Fills a folder that all nodes share, and gives the shell command of every task. Task 3 must
  // leave its report there as 3.json, and its output as 3.log.
  std::function<std::string(const std::string& folder)> write_orders;
};

// Use each instance for one run only.
class SlurmExecutor : public Executor {
 public:
  SlurmExecutor(SlurmOptions options, Notices& notices)
      : options_(std::move(options)), notices_(notices) {}
  SlurmExecutor(const SlurmExecutor&) = delete;
  // Cancels what is left, and removes the shared folder.
  ~SlurmExecutor() override;

  // Throws std::runtime_error if Slurm refuses the job.
  RunResult run(const Plan& plan, const RunOptions& options, Observer& observer) override;

 private:
  struct Task {
    slurm::TaskId id;
    Plan plan;  // only its tests
    std::string first_loss;
    std::optional<Clock::time_point> exited_at;
    bool is_over = false;
  };

  void submit();
  void look();
  void follow(Task& task, const slurm::TaskState& state);
  // Reads and merges the task's report. Returns why it is unusable, or "" on success.
  std::string take_report(Task& task);
  void lose(Task& task, const std::string& why);
  // Gives all of the task's tests `status`, which is never a pass.
  void abandon(Task& task, Status status, const std::string& why);
  void add(Task& task, const RunResult& part);
  void cancel();
  std::string path_of(const Task& task, std::string_view extension) const;

  SlurmOptions options_;
  Notices& notices_;
  const RunOptions* run_options_ = nullptr;
  Observer* observer_ = nullptr;
  std::string root_;
  std::string folder_;
  std::optional<slurm::JobArrays> jobs_;
  std::vector<Task> tasks_;
  Joiner joiner_;
  Clock::time_point last_progress_;
  std::string last_shown_state_;
  bool has_failed_fast_ = false;
  bool may_have_jobs_ = false;
};

}  // namespace tspec

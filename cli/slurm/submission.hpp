// tspec run --on slurm: a task for each shard, from submission to the joined results.
#pragma once

#include <deque>

#include "cli/slurm/task.hpp"
#include "tools/merging/merge.hpp"
#include "tools/reports/console.hpp"
#include "tools/slurm/job_array.hpp"

namespace tspec {

class Submission {
 public:
  // Submits the array. Throws Refusal.
  Submission(const Options& options, const Workspace& workspace, const Plan& plan,
             const AttemptOptions& attempt, const std::optional<KnownIds>& known);
  Submission(const Submission&) = delete;
  // Cancels what is left, and removes the shared folder.
  ~Submission();

  // Has a result for every test of the plan. It points into this object.
  RunResult await(Console& console);

 private:
  struct Task {
    slurm::TaskId id;
    std::vector<const Test*> tests;
    std::string first_loss;
    std::optional<Clock::time_point> exited_at;
    bool is_over = false;
  };

  void look(Console& console);
  void follow(Task& task, const slurm::TaskState& state, Console& console);
  // Why the task's report is no good; empty once it has been taken.
  std::string take_report(Task& task, Console& console);
  void lose(Task& task, const std::string& why, Console& console);
  // Gives each of its tests the same end, which is never a pass.
  void abandon(Task& task, Status status, const std::string& why, Console& console);
  void add(Task& task, const RunResult& part, Console& console);
  void cancel();
  std::string path_of(const Task& task, std::string_view extension) const;

  const Options& options_;
  const Workspace& workspace_;
  std::chrono::nanoseconds queue_timeout_{};
  std::string folder_;
  std::optional<slurm::JobArrays> jobs_;
  std::vector<Task> tasks_;
  std::deque<Report> reports_;
  Joiner joiner_;
  Clock::time_point last_progress_ = Clock::now();
  std::string standing_;  // as last shown
  bool has_failed_fast_ = false;
  bool may_have_jobs_ = false;
};

}  // namespace tspec

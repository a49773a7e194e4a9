// The pool of processes that test mutants, each in its own copy of the project.
#pragma once

#include <chrono>
#include <optional>
#include <vector>

#include "tools/mutation/mutant_runner.hpp"

namespace tspec::mutation {

class Jobs {
 public:
  Jobs(const Setup& setup, JobLocation site);
  Jobs(const Jobs&) = delete;
  // Cancels their tests, and waits for the clean-ups unless a second interrupt arrives.
  ~Jobs();

  std::size_t size() const { return jobs_.size(); }
  bool has_idle() const;
  // Sends the order to an idle job.
  void send(JobRequest order);

  struct Answer {
    JobRequest order;
    Reply reply;
  };
  std::vector<Answer> wait(std::chrono::milliseconds limit);

 private:
  struct Job {
    pid_t process;
    Channel<Reply, JobRequest> channel;
    std::optional<JobRequest> order;
  };

  std::vector<Job> jobs_;
};

}  // namespace tspec::mutation

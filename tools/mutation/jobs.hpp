// The processes that try mutants, each in a copy of its own.
#pragma once

#include <chrono>
#include <optional>
#include <vector>

#include "tools/mutation/mutant_runner.hpp"

namespace tspec::mutation {

class Jobs {
 public:
  Jobs(const Setup& setup, Site site);
  Jobs(const Jobs&) = delete;
  // Calls their tests off, and waits for the clean-ups unless a second interrupt comes.
  ~Jobs();

  std::size_t size() const { return jobs_.size(); }
  bool has_idle() const;
  // To one that is idle.
  void send(Order order);

  struct Answer {
    Order order;
    Reply reply;
  };
  std::vector<Answer> wait(std::chrono::milliseconds limit);

 private:
  struct Job {
    pid_t process;
    Channel<Reply, Order> channel;
    std::optional<Order> order;
  };

  std::vector<Job> jobs_;
};

}  // namespace tspec::mutation

#include "tools/mutation/jobs.hpp"

#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>

#include "base/linux/system.hpp"
#include "runtime/scheduling/interrupts.hpp"

namespace tspec::mutation {
namespace {

// It ends when the other end of the channel is closed, as it is when tspec is killed.
[[noreturn]] void work(const Setup& setup, const JobLocation& site,
                       Channel<JobRequest, Reply> channel) {
  ignore_interrupts();
  setsid();
  try {
    MutantRunner runner(setup, site, [&] { return has_hung_up(channel.fd()); });
    while (const auto order = channel.receive(true)) channel.send(execute(*order, setup, runner));
  } catch (const std::exception& error) {
    channel.send({.error = error.what()});
  }
  _exit(0);
}

}  // namespace

Jobs::Jobs(const Setup& setup, JobLocation site) {
  for (site.job = 0; site.job < site.jobs; ++site.job) {
    auto [near, far] = Socket::make_pair();
    const pid_t process = checked(fork(), "cannot start a job");
    if (process == 0) {
      near.close();
      jobs_.clear();
      work(setup, site, Channel<JobRequest, Reply>(std::move(far)));
    }
    jobs_.push_back({process, Channel<Reply, JobRequest>(std::move(near))});
  }
}

Jobs::~Jobs() {
  for (Job& job : jobs_) job.channel.close();
  for (const Job& job : jobs_) {
    do {
      if (interrupt_count() > 1) kill(job.process, SIGKILL);
    } while (waitpid(job.process, nullptr, 0) < 0 && errno == EINTR);
  }
}

bool Jobs::has_idle() const {
  return std::ranges::any_of(jobs_, [](const Job& job) { return !job.order; });
}

void Jobs::send(JobRequest order) {
  Job& idle = *std::ranges::find_if(jobs_, [](const Job& job) { return !job.order; });
  idle.channel.send(order);
  idle.order = std::move(order);
}

std::vector<Jobs::Answer> Jobs::wait(std::chrono::milliseconds limit) {
  std::vector<pollfd> watched;
  watched.reserve(jobs_.size());
  for (const Job& job : jobs_) watched.push_back({job.order ? job.channel.fd() : -1, POLLIN, 0});
  poll(watched.data(), watched.size(), static_cast<int>(limit.count()));
  std::vector<Answer> answers;
  for (Job& job : jobs_) {
    if (!job.order) continue;
    const auto message = job.channel.receive();
    if (!message && !job.channel.is_closed()) continue;
    answers.push_back({*std::exchange(job.order, std::nullopt),
                       message.value_or(Reply{.error = "a job was killed"})});
  }
  return answers;
}

}  // namespace tspec::mutation

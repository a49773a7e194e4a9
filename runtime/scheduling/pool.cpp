#include "runtime/scheduling/pool.hpp"

#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <filesystem>

#include "base/files.hpp"
#include "base/linux/system.hpp"
#include "base/log.hpp"
#include "runtime/attempt/variables.hpp"
#include "runtime/scheduling/interrupts.hpp"

namespace tspec {
namespace {

const Logger logger("runtime.scheduling");

std::string make_scratch() {
  const char* named = std::getenv("TMPDIR");
  return std::filesystem::canonical(
      make_unique_folder(path_from(named && *named ? named : "/tmp", "tspec-")));
}

}  // namespace

Pool::Pool(const Plan& plan, const AttemptOptions& options, std::size_t slots)
    : plan_(plan), options_(options), slots_(slots) {
  require_process_descriptors();
  adopt_orphans();
  // After `server & exec tspec`, the server is a child of this process, but none of its business.
  if (has_children()) {
    for (const ProcessInfo& process : descendants(getpid()))
      inherited_children_.insert(process.pid);
  }
  for (std::size_t slot = 0; slot < slots; ++slot) free_slots_.insert(slot);
  scratch_ = make_scratch();
}

Pool::~Pool() {
  try {
    // While the workers live, they would finish this if this process were killed.
    const bool is_quiet =
        std::ranges::none_of(workers_, [](auto& entry) { return entry.second.is_busy; });
    if (is_quiet) remove_scratch();
    for (auto& entry : workers_) ::kill(entry.second.process.id(), SIGKILL);
    while (!workers_.empty()) kill(workers_.begin()->first);
    // Again, since the first try may have had no descriptor to spare.
    remove_scratch();
  } catch (const std::exception& error) {
    logger.info("{}", error.what());
  }
}

void Pool::remove_scratch() const try {
  if (rmdir(scratch_.c_str()) != 0 && !options_.keeps_failed_folders) remove_tree(scratch_);
} catch (const std::exception& error) {
  logger.info("{}", error.what());  // the attempt whose folder it is has reported it
}

WorkerId Pool::start() {
  auto [near, far] = Socket::make_pair();
  const std::size_t slot = *free_slots_.begin();
  const pid_t pid = checked(fork(), "cannot start a worker");
  if (pid == 0) {
    near.close();
    work(WorkerChannel(std::move(far)), slot);
  }
  logger.debug("worker {} is process {}", next_id_, pid);
  workers_.emplace(next_id_,
                   Worker{Child(pid), Channel<FromWorker, ToWorker>(std::move(near)), slot});
  free_slots_.erase(slot);
  return next_id_++;
}

void Pool::work(WorkerChannel channel, std::size_t slot) try {
  // With these closed, the dispatcher's death cancels the attempt and ends the loop.
  cancel_.write.close();
  for (auto& entry : workers_) entry.second.channel.close();
  ignore_interrupts();
  // Out of reach of whatever is sent to tspec's group, SIGKILL included.
  if (options_.echo < 0) setsid();
  adopt_orphans();
  const Descriptor child_events = open_child_events();
  Folders folders(scratch_);
  const WorkerContext worker{*plan_.world,
                             plan_.code,
                             options_,
                             scratch_,
                             slot,
                             slots_,
                             {cancel_.read.get(), child_events.get(), &heartbeats_[slot]},
                             channel,
                             folders,
                             default_variables(plan_.world->root, scratch_)};
  while (const auto order = channel.receive(true)) {
    const auto* test = std::get_if<message::RunTest>(&*order);
    const auto* wanted = std::get_if<message::RunService>(&*order);
    if (!test && !wanted) continue;
    message::Finished report;
    try {
      const Procedure* service = wanted ? plan_.services().at(wanted->service) : nullptr;
      report.result =
          service ? run_attempt(worker, {{.id = service->name, .span = service->span}, service})
                  : run_attempt(worker, *plan_.tests[test->test]);
    } catch (const std::exception& error) {
      report.result.findings.push_back({"error", {}, error.what()});
    }
    report.has_leftovers = has_children();
    channel.send(std::move(report));
  }
  folders.remove_spares();
  rmdir(scratch_.c_str());
  _exit(0);
} catch (...) {
  _exit(1);
}

void Pool::kill(WorkerId id) {
  Worker& worker = workers_.at(id);
  worker.process.kill_and_reap();
  free_slots_.insert(worker.slot);
  workers_.erase(id);
  kill_orphans();
}

void Pool::kill_orphans() {
  // Under --no-capture, tests run in this session too.
  const bool has_strangers = !inherited_children_.empty();
  const auto is_not_orphan = [&](const ProcessInfo& process) {
    return (has_strangers && process.session == getsid(0)) ||
           inherited_children_.contains(process.pid) ||
           std::ranges::any_of(workers_, [&](const auto& entry) {
             return entry.second.process.id() == process.pid;
           });
  };
  const auto deadline = Clock::now() + Supervisor::kStopGrace;
  while (has_children() && Clock::now() < deadline) {
    const std::vector<ProcessInfo> orphans = descendants(getpid(), is_not_orphan);
    if (orphans.empty()) return;
    signal_all(orphans, SIGKILL);
    usleep(1000);
    for (const ProcessInfo& orphan : orphans) waitpid(orphan.pid, nullptr, WNOHANG);
  }
}

void Pool::send(WorkerId id, const ToWorker& message) {
  const auto found = workers_.find(id);
  if (found == workers_.end()) return;
  found->second.is_busy |= std::holds_alternative<message::RunTest>(message) ||
                           std::holds_alternative<message::RunService>(message);
  found->second.channel.send(message);
}

std::vector<Pool::Event> Pool::wait(std::chrono::milliseconds limit) {
  std::vector<pollfd> watched;
  watched.reserve(workers_.size());
  for (const auto& entry : workers_) watched.push_back({entry.second.channel.fd(), POLLIN, 0});
  std::vector<Event> events;
  if (poll(watched.data(), watched.size(), static_cast<int>(limit.count())) <= 0) return events;
  auto state = watched.begin();
  for (auto& [id, worker] : workers_) {
    if (state++->revents == 0) continue;
    while (auto message = worker.channel.receive()) {
      if (std::holds_alternative<message::Finished>(*message)) worker.is_busy = false;
      events.push_back({id, std::move(message)});
      if (!worker.channel.has_more()) break;
    }
    if (worker.channel.is_closed()) events.push_back({id, std::nullopt});
  }
  return events;
}

std::size_t affordable_workers() {
  // For a worker's commands, for removing a deep folder, and for reports.
  constexpr std::size_t kReserve = 40;
  constexpr std::size_t kPerWorker = 2;
  return std::max(spare_descriptors(), kReserve + kPerWorker) / kPerWorker - kReserve / kPerWorker;
}

}  // namespace tspec

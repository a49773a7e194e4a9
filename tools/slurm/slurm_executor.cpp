#include "tools/slurm/slurm_executor.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <thread>

#include "base/files.hpp"
#include "base/state_folder.hpp"
#include "base/strings.hpp"
#include "base/visible.hpp"
#include "runtime/scheduling/interrupts.hpp"
#include "tools/reports/json_reader.hpp"

namespace tspec {

using namespace std::chrono_literals;
using enum slurm::TaskState::Phase;

void SlurmExecutor::submit() {
  const std::string state = state_folder(root_);
  make_state_folder(state);
  // Should this throw, a job that was submitted after all finds no orders, and ends.
  folder_ = make_unique_folder(state + "/slurm-");
  jobs_.emplace("tspec-" + joiner_.whole.id, options_.write_orders(folder_),
                options_.sbatch_options);
  const std::string job = jobs_->submit(fmt::format("1-{}", options_.shards.size()));
  for (const auto& tests : options_.shards) tasks_.push_back({{job, tasks_.size() + 1}, {tests}});
  may_have_jobs_ = true;
  last_progress_ = Clock::now();
}

SlurmExecutor::~SlurmExecutor() {
  try {
    cancel();
    if (!folder_.empty()) remove_tree(folder_);
  } catch (const std::exception& error) {
    notices_.warn(error.what());
  }
}

RunResult SlurmExecutor::run(const Plan& plan, const RunOptions& options, Observer& observer) {
  run_options_ = &options;
  observer_ = &observer;
  joiner_.whole = unstarted_run({});
  root_ = plan.world->root;
  if (!plan.tests.empty()) submit();
  const Clock::time_point start = Clock::now();
  observer.run_started(plan.tests.size(), tasks_.size());
  const auto goes_on = [&] {
    return interrupting_signal() == 0 && !has_failed_fast_ &&
           !std::ranges::all_of(tasks_, &Task::is_over);
  };
  for (auto next_look = start; goes_on(); std::this_thread::sleep_for(50ms)) {
    observer_->tick();
    if (Clock::now() < next_look) continue;
    look();
    // The controller is everybody's, so a long run asks it seldom.
    next_look = Clock::now() + std::clamp<Clock::duration>((Clock::now() - start) / 20, 250ms, 10s);
  }
  cancel();
  for (Task& task : tasks_) {
    if (!task.is_over) abandon(task, Status::Cancelled, "");
  }
  RunResult& run = joiner_.whole;
  sort_by_position(run);
  run.signal = interrupting_signal();
  run.seconds = std::chrono::duration<double>(Clock::now() - start).count();
  return run;
}

void SlurmExecutor::look() {
  std::string summary;
  try {
    auto states = jobs_->states();
    std::size_t running = 0;
    std::size_t waiting = 0;
    std::string reason;
    for (Task& task : tasks_) {
      if (task.is_over) continue;
      const slurm::TaskState& state = states[task.id];
      running += static_cast<std::size_t>(state.phase == Running);
      waiting += static_cast<std::size_t>(state.phase == Queued);
      if (state.words.starts_with("PENDING")) reason = ": " + state.words;
      follow(task, state);
    }
    if (running > 0) last_progress_ = Clock::now();
    summary = fmt::format("{} of {} done, {} running, {} waiting{}",
                          std::ranges::count(tasks_, true, &Task::is_over),
                          counted(tasks_.size(), "task"), running, waiting, reason);
  } catch (const std::runtime_error& error) {
    summary = error.what();
  }
  if (summary != std::exchange(last_shown_state_, summary))
    observer_->say(fmt::format("Slurm job {}: {}", tasks_[0].id.first, summary));
  if (Clock::now() - last_progress_ <= options_.queue_timeout) return;
  const std::string why = fmt::format("no task has run for {} (--queue-timeout); {}",
                                      format_duration(options_.queue_timeout), summary);
  for (Task& task : tasks_) {
    if (!task.is_over) abandon(task, Status::Error, why);
  }
}

void SlurmExecutor::follow(Task& task, const slurm::TaskState& state) {
  // Slurm signals the commands under test too, so what such a task has reported means nothing.
  if (state.phase == Lost) return lose(task, "its state is " + state.words);
  if (state.phase != Exited) return;
  last_progress_ = Clock::now();
  if (!task.exited_at) task.exited_at = Clock::now();
  // Listing the folder makes NFS look again, and a task that ended well has surely written a
  // report.
  const bool has_report = !find_glob(folder_, fmt::format("{}.jso[n]", task.id.second)).empty();
  if (!has_report && Clock::now() - *task.exited_at < (state.words == "COMPLETED" ? 60s : 2s))
    return;
  const std::string fault = has_report ? take_report(task) : "it wrote no report";
  if (!fault.empty()) lose(task, fmt::format("{}, and its state is {}", fault, state.words));
}

std::string SlurmExecutor::take_report(Task& task) {
  const std::string path = path_of(task, "json");
  RunResult part;
  try {
    part = read_json_report(path, read_file(path, kLargestReport));
  } catch (const std::exception& error) {
    return error.what();
  }
  if (part.signal != 0) return "it was interrupted";
  if (part.tests.size() < task.plan.tests.size()) return "it did not run its tests";
  std::map<std::string, TestResult> owed;
  for (const TestResult& blank : unstarted_run(task.plan).tests)
    owed[visible(blank.test.id)] = blank;
  for (TestResult& result : part.tests) {
    if (result.test.is_service) continue;
    const auto blank = owed.extract(result.test.id);
    if (!blank) return "it ran other tests";
    result.test = blank.mapped().test;
    result.position = blank.mapped().position;
    if (!task.first_loss.empty())
      result.remarks.push_back("ran again, after its Slurm task was lost: " + task.first_loss);
  }
  if (!owed.empty()) return "it ran other tests";
  add(task, part);
  return "";
}

void SlurmExecutor::lose(Task& task, const std::string& why) {
  if (!task.first_loss.empty())
    return abandon(task, Status::Error, "its Slurm task was lost twice: " + why);
  observer_->say(
      fmt::format("Slurm task {} was lost, and is submitted again: {}", task.id.second, why));
  task.first_loss = why;
  task.exited_at.reset();
  try {
    jobs_->cancel(task.id);
    std::filesystem::remove(path_of(task, "json"));
    task.id.first = jobs_->submit(std::to_string(task.id.second));
  } catch (const std::runtime_error& error) {
    abandon(task, Status::Error,
            fmt::format("its Slurm task was lost ({}), and then {}", why, error.what()));
  }
}

void SlurmExecutor::abandon(Task& task, Status status, const std::string& why) {
  AttemptResult attempt{.status = status, .findings = {{"slurm", {}, why}}};
  const std::string log = path_of(task, "log");
  if (std::filesystem::exists(log)) {
    attempt.logs.push_back(make_log("output of the task", read_file(log, kLargestReport)));
  } else if (task.exited_at) {
    attempt.findings[0].notes.push_back({"hint", "the nodes must share " + root_});
  }
  RunResult part = unstarted_run(task.plan);
  for (std::size_t i = 0; status != Status::Cancelled && i < part.tests.size(); ++i) {
    TestResult& result = part.tests[i];
    result.status = status;
    result.rerun_command = run_options_->attempt.rerun_command(task.plan.tests[i]->identity, "");
    attempt.findings[0].location = result.test.location;
    result.attempts.push_back(attempt);
    attempt.logs.clear();
  }
  add(task, part);
}

void SlurmExecutor::add(Task& task, const RunResult& part) {
  task.is_over = true;
  for (const TestResult& result : part.tests) {
    if (result.status == Status::Cancelled) continue;
    observer_->test_started(result.test);
    observer_->test_finished(result);
    has_failed_fast_ |= run_options_->fails_fast && result.fails_run();
  }
  joiner_.add(part);
}

// Tasks get a moment to clean up before their folder goes, unless Ctrl-C comes again.
void SlurmExecutor::cancel() {
  if (!std::exchange(may_have_jobs_, false)) return;
  try {
    const auto is_alive = [](const auto& entry) {
      return entry.second.phase == Running || entry.second.phase == Queued;
    };
    jobs_->cancel_all();
    const auto deadline = Clock::now() + 10s;
    for (; interrupt_count() < 2 && Clock::now() < deadline; std::this_thread::sleep_for(250ms)) {
      const auto states = jobs_->states();
      if (std::none_of(states.begin(), states.end(), is_alive)) return;
    }
  } catch (const std::runtime_error& error) {
    notices_.warn(fmt::format("tasks may be left; end them with `{}`: {}", jobs_->cancel_command(),
                              error.what()));
  }
}

std::string SlurmExecutor::path_of(const Task& task, std::string_view extension) const {
  return fmt::format("{}/{}.{}", folder_, task.id.second, extension);
}

}  // namespace tspec

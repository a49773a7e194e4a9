#include "cli/slurm/submission.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <random>
#include <thread>

#include "base/files.hpp"
#include "base/glob.hpp"
#include "base/state_folder.hpp"
#include "base/visible.hpp"
#include "cli/stream.hpp"
#include "runtime/policy/traits.hpp"
#include "runtime/scheduling/interrupts.hpp"

namespace tspec {
namespace {

using namespace std::chrono_literals;
using enum slurm::TaskState::Phase;

std::string random_name() {
  return fmt::format("{:08x}{:08x}", std::random_device()(), std::random_device()());
}

std::vector<std::string> sbatch_options(const Options& options, const Plan& plan,
                                        const World& world) {
  std::vector<std::string> words = {"--export=ALL"};
  if (options.jobs != 0) words.push_back(fmt::format("--cpus-per-task={}", options.jobs));
  // Tasks know nothing of each other's locks, so they must not meet on a node.
  const bool needs_own_node = std::ranges::any_of(plan.tests, [&](const Test* test) {
    return read_traits(*test, world, plan.code).is_exclusive();
  });
  if (needs_own_node) words.emplace_back("--exclusive");
  for (const std::string& word : options.sbatch) {
    if (!word.starts_with('-'))
      throw Refusal("--sbatch takes an option with its value, as in --sbatch=--partition=short");
    words.push_back(word);
  }
  return words;
}

}  // namespace

Submission::Submission(const Options& options, const Workspace& workspace, const Plan& plan,
                       const AttemptOptions& attempt, const std::optional<KnownIds>& known)
    : options_(options), workspace_(workspace) {
  if (const auto problem = form_problem(TextForm::Duration, options.queue_timeout))
    throw Refusal("--queue-timeout: " + *problem);
  queue_timeout_ = *parse_duration(options.queue_timeout);
  joiner_.whole.id = random_name();
  joiner_.whole.started_at = std::time(nullptr);
  if (plan.tests.empty()) return;
  const Sharding sharding = divide(workspace, plan, options.shards, options.shadow);
  std::vector<std::string> words = sbatch_options(options, plan, workspace.world());
  const std::string state = state_folder(workspace.world().root);
  make_state_folder(state);
  folder_ = make_unique_folder(state + "/slurm-");
  try {
    jobs_.emplace("tspec-" + joiner_.whole.id,
                  write_orders(folder_, options, sharding, attempt, known), std::move(words));
    const std::string job = jobs_->submit(fmt::format("1-{}", sharding.shards.size()));
    for (const auto& tests : sharding.shards) tasks_.push_back({{job, tasks_.size() + 1}, tests});
  } catch (const std::runtime_error& error) {
    // A job that was submitted after all finds no orders, and ends.
    remove_tree(folder_);
    throw Refusal(error.what());
  }
  may_have_jobs_ = true;
}

Submission::~Submission() {
  try {
    cancel();
    if (!folder_.empty()) remove_tree(folder_);
  } catch (const std::exception& error) {
    complain("warning", error.what());
  }
}

RunResult Submission::await(Console& console) {
  const Clock::time_point start = Clock::now();
  std::size_t tests = 0;
  for (const Task& task : tasks_) tests += task.tests.size();
  console.run_started(tests, tasks_.size());
  const auto goes_on = [&] {
    return interrupting_signal() == 0 && !has_failed_fast_ &&
           !std::ranges::all_of(tasks_, &Task::is_over);
  };
  for (auto next_look = start; goes_on(); std::this_thread::sleep_for(50ms)) {
    console.tick();
    if (Clock::now() < next_look) continue;
    look(console);
    // The controller is everybody's, so a long run asks it seldom.
    next_look = Clock::now() + std::clamp<Clock::duration>((Clock::now() - start) / 20, 250ms, 10s);
  }
  cancel();
  for (Task& task : tasks_) {
    if (!task.is_over) abandon(task, Status::Cancelled, "", console);
  }
  RunResult& run = joiner_.whole;
  sort_by_position(run);
  run.signal = interrupting_signal();
  run.seconds = std::chrono::duration<double>(Clock::now() - start).count();
  return run;
}

void Submission::look(Console& console) {
  std::string standing;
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
      follow(task, state, console);
    }
    if (running > 0) last_progress_ = Clock::now();
    standing = fmt::format("{} of {} done, {} running, {} waiting{}",
                           std::ranges::count(tasks_, true, &Task::is_over),
                           counted(tasks_.size(), "task"), running, waiting, reason);
  } catch (const std::runtime_error& error) {
    standing = error.what();
  }
  if (standing != std::exchange(standing_, standing))
    console.say(fmt::format("Slurm job {}: {}", tasks_[0].id.first, standing));
  if (Clock::now() - last_progress_ <= queue_timeout_) return;
  const std::string why = fmt::format("no task has run for {} (--queue-timeout); {}",
                                      format_duration(queue_timeout_), standing);
  for (Task& task : tasks_) {
    if (!task.is_over) abandon(task, Status::Error, why, console);
  }
}

void Submission::follow(Task& task, const slurm::TaskState& state, Console& console) {
  // Slurm signals the commands under test too, so what such a task has reported means nothing.
  if (state.phase == Lost) return lose(task, "its state is " + state.words, console);
  if (state.phase != Exited) return;
  last_progress_ = Clock::now();
  if (!task.exited_at) task.exited_at = Clock::now();
  // Listing the folder makes NFS look again, and a task that ended well has surely written a
  // report.
  const bool has_report = !find_glob(folder_, fmt::format("{}.jso[n]", task.id.second)).empty();
  if (!has_report && Clock::now() - *task.exited_at < (state.words == "COMPLETED" ? 60s : 2s))
    return;
  const std::string fault = has_report ? take_report(task, console) : "it wrote no report";
  if (!fault.empty())
    lose(task, fmt::format("{}, and its state is {}", fault, state.words), console);
}

std::string Submission::take_report(Task& task, Console& console) {
  const std::string path = path_of(task, "json");
  try {
    reports_.push_back(read_json_report(path, read_file(path, kLargestReport)));
  } catch (const std::exception& error) {
    return error.what();
  }
  RunResult part = reports_.back().run;
  if (part.signal != 0) return "it was interrupted";
  if (part.tests.size() < task.tests.size()) return "it did not run its tests";
  std::map<std::string, const Test*> owed;
  for (const Test* test : task.tests) owed[visible(test->identity.id)] = test;
  for (TestResult& result : part.tests) {
    if (result.hash.empty()) continue;
    const auto test = owed.extract(result.test->id);
    if (!test) return "it ran other tests";
    result.test = &test.mapped()->identity;
    result.position = test.mapped() - workspace_.all_tests().data();
    if (!task.first_loss.empty())
      result.remarks.push_back("ran again, after its Slurm task was lost: " + task.first_loss);
  }
  if (!owed.empty()) return "it ran other tests";
  add(task, part, console);
  return "";
}

void Submission::lose(Task& task, const std::string& why, Console& console) {
  if (!task.first_loss.empty())
    return abandon(task, Status::Error, "its Slurm task was lost twice: " + why, console);
  console.say(
      fmt::format("Slurm task {} was lost, and is submitted again: {}", task.id.second, why));
  task.first_loss = why;
  task.exited_at.reset();
  try {
    jobs_->cancel(task.id);
    std::filesystem::remove(path_of(task, "json"));
    task.id.first = jobs_->submit(std::to_string(task.id.second));
  } catch (const std::runtime_error& error) {
    abandon(task, Status::Error,
            fmt::format("its Slurm task was lost ({}), and then {}", why, error.what()), console);
  }
}

void Submission::abandon(Task& task, Status status, const std::string& why, Console& console) {
  AttemptResult attempt{.status = status, .findings = {{"slurm", {}, why}}};
  const std::string log = path_of(task, "log");
  if (std::filesystem::exists(log)) {
    attempt.logs.push_back(make_log("output of the task", read_file(log, kLargestReport)));
  } else if (task.exited_at) {
    attempt.findings[0].notes.push_back(
        {"hint", "the nodes must share " + workspace_.world().root});
  }
  RunResult part{.started_at = joiner_.whole.started_at};
  for (const Test* test : task.tests) {
    TestResult& result = part.tests.emplace_back(TestResult{&test->identity, status});
    result.position = test - workspace_.all_tests().data();
    if (status == Status::Cancelled) continue;
    attempt.findings[0].span = test->identity.span;
    result.attempts.push_back(attempt);
    attempt.logs.clear();
  }
  add(task, part, console);
}

void Submission::add(Task& task, const RunResult& part, Console& console) {
  task.is_over = true;
  for (const TestResult& result : part.tests) {
    if (result.status == Status::Cancelled) continue;
    console.test_started(*result.test);
    console.test_finished(result);
    has_failed_fast_ |= options_.fail_fast && result.fails_run();
  }
  joiner_.add(part);
}

// Tasks get a moment to clean up before their folder goes, unless Ctrl-C comes again.
void Submission::cancel() {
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
    complain("warning", fmt::format("tasks may be left; end them with `{}`: {}",
                                    jobs_->cancel_command(), error.what()));
  }
}

std::string Submission::path_of(const Task& task, std::string_view extension) const {
  return fmt::format("{}/{}.{}", folder_, task.id.second, extension);
}

}  // namespace tspec

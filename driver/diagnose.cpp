#include "driver/diagnose.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>

#include "base/files.hpp"
#include "base/linux/cpu_load.hpp"
#include "base/linux/system.hpp"
#include "base/state_folder.hpp"
#include "driver/rerun_command.hpp"
#include "driver/run/caching.hpp"
#include "driver/run/search_profile.hpp"
#include "driver/run_planner.hpp"
#include "runtime/observing/originals.hpp"
#include "runtime/scheduling/interrupts.hpp"
#include "tools/caching/input_states.hpp"
#include "tools/diagnosis/shared_state.hpp"
#include "tools/selection/shuffle.hpp"

namespace tspec {
namespace {

using namespace diagnosis;
using enum Condition::Kind;

constexpr std::size_t kMostAtOnce = 16;

std::size_t busy_loops() { return 4 * usable_cores(); }

class Experiments : public FootprintSink {
 public:
  Experiments(const DiagnoseRequest& request, Workspace& workspace, const Plan& plan,
              const Test& test)
      : aside(fmt::format("{}/undone/{}", state_folder(plan.world->root), std::time(nullptr))),
        plan_(plan),
        test_(test),
        time_(*parse_duration(request.time)),
        options_{.attempt = {.search = search_profile({}, workspace, plan.tests),
                             .advisory_checks = workspace.policy().advisory},
                 .footprints = this,
                 .should_stop = [this] { return Clock::now() > deadline_; }} {
    start_observing(workspace, plan, options_.attempt, "what the tests share cannot be seen");
    options_.attempt.originals = originals_;
  }
  Experiments(const Experiments&) = delete;
  // Copies that could not be put back stay.
  ~Experiments() override { rmdir(originals_.c_str()); }

  std::map<const Test*, SeenTest> seen;
  const std::string aside;  // gets the contents that undoing replaces

  // The builds are done here, once.
  RunResult observe(std::vector<const Test*> tests) {
    RunOptions options = options_;
    options.jobs = usable_cores();
    options.should_stop = nullptr;
    const RunResult result = run(tests, options);
    for (std::size_t i = 0; i < tests.size(); ++i) {
      SeenTest& each = seen[tests[i]];
      each.test = tests[i];
      for (const AttemptResult& attempt : result.tests[i].attempts) {
        each.seconds = attempt.seconds;
        for (const auto& shared : attempt.shared_seconds) each.seconds -= shared.second;
      }
      for (const Procedure* service : services_needed_by({tests[i]->procedure}))
        each.footprint.servers.insert(servers_[service].begin(), servers_[service].end());
    }
    deadline_ = Clock::now() + time_;
    return result;
  }

  Rate measure_alone() {
    constexpr std::size_t kFewestRuns = 5;
    constexpr std::size_t kRuns = 20;
    const Clock::time_point enough = Clock::now() + time_ / 5;
    deadline_ = Clock::time_point::max();
    Rate rate;
    while (rate.tries < (Clock::now() < enough ? kRuns : kFewestRuns)) rate += (*this)({});
    deadline_ = Clock::now() + time_;
    return rate;
  }

  Rate operator()(const Condition& condition) {
    if (Clock::now() > deadline_) throw OutOfTime();
    std::vector<const Test*> tests = condition.others;
    const std::size_t place =
        condition.kind == Beside ? std::min(tests.size(), kMostAtOnce - 1) : tests.size();
    tests.insert(tests.begin() + static_cast<std::ptrdiff_t>(place), &test_);
    RunOptions options = options_;
    options.jobs = condition.kind == Beside ? place + 1 : 1;
    options.attempt.builds = Builds::Skipped;
    options.treatments.resize(tests.size());
    options.treatments[place] = {.repeating = Treatment::Repeating::FixedCount,
                                 .more_attempts = condition.repeats - 1};
    const CpuLoad load(condition.kind == UnderLoad ? busy_loops() : 0);
    const RunResult result = run(tests, options);
    if (Clock::now() > deadline_) throw OutOfTime();
    Rate rate;
    for (const AttemptResult& attempt : result.tests[place].attempts)
      rate += {is_failure(attempt.status) && !attempt.has_finding(kKnownBug), 1};
    return rate;
  }

 private:
  void take(const Test& test, Footprint footprint) override {
    note_writes(footprint);
    Footprint& known = seen[&test].footprint;
    if (!known.is_observed) known = std::move(footprint);
  }
  void take(const Procedure& service, Footprint footprint) override {
    note_writes(footprint);
    servers_[&service] = std::move(footprint.servers);
  }

  std::string state_of(const std::string& path) const {
    return state_of_input(plan_.world->root, {Input::Kind::File, path});
  }

  void note_writes(const Footprint& footprint) {
    for (const std::string& path : footprint.writes) as_tests_left_[path] = state_of(path);
  }

  // Lets every experiment begin alike. What someone else has changed since a test did is theirs.
  void undo_writes() try {
    Originals(originals_)
        .restore(
            [&](const std::string& path) {
              const auto left = as_tests_left_.find(path);
              const auto holds_it = [&](const auto& written) {
                return lies_in(path, written.first);
              };
              if (left == as_tests_left_.end())
                return std::ranges::none_of(as_tests_left_, holds_it);
              return left->second != state_of(path) &&
                     std::filesystem::is_regular_file(std::filesystem::symlink_status(path));
            },
            aside);
    as_tests_left_.clear();
  } catch (const std::runtime_error& error) {
    throw UserError(fmt::format("cannot undo what the tests wrote: {}; the copies are in {}",
                                error.what(), originals_));
  }

  RunResult run(const std::vector<const Test*>& tests, const RunOptions& options) {
    Observer silent;
    RunResult result = LocalExecutor().run({tests, plan_.code, plan_.world}, options, silent);
    undo_writes();
    if (result.signal != 0) throw UserError("interrupted");
    return result;
  }

  const Plan& plan_;
  const Test& test_;
  Clock::duration time_;
  Clock::time_point deadline_;
  RunOptions options_;
  std::map<const Procedure*, std::set<std::string>> servers_;
  std::string originals_ =
      make_unique_folder(std::filesystem::temp_directory_path() / "tspec-originals-");
  std::map<std::string, std::string> as_tests_left_;
};

// Order comes first, being cheap and sure. Load comes before neighbours, who are a load too.
std::vector<Condition> suspects_of(const std::string& root, const Test& test,
                                   const std::vector<const Test*>& others,
                                   const std::map<const Test*, SeenTest>& seen) {
  constexpr std::size_t kMostTriedSingly = 8;
  const SeenTest& own = seen.at(&test);
  std::vector<const Test*> sharing;
  std::ranges::copy_if(others, std::back_inserter(sharing), [&](const Test* other) {
    return !shared_between(root, own, seen.at(other)).empty();
  });
  // One test can clean up after another, so each is tried by itself too.
  std::vector<std::vector<const Test*>> groups;
  for (std::size_t i = 0; i < std::min(sharing.size(), kMostTriedSingly); ++i)
    groups.push_back({sharing[i]});
  if (sharing.size() > 1) groups.push_back(sharing);

  std::vector<Condition> suspects;
  const auto after = [&](const std::vector<const Test*>& group) {
    suspects.push_back({After, group});
  };
  const auto beside = [&](const std::vector<const Test*>& group) {
    double longest = 0;
    for (const Test* other : group) longest = std::max(longest, seen.at(other).seconds);
    const double to_outlast = std::ceil(longest / std::max(own.seconds, 0.001));
    suspects.push_back({Beside, group, static_cast<std::size_t>(std::clamp(to_outlast, 2., 50.))});
  };
  std::ranges::for_each(groups, after);
  after({&test});
  suspects.push_back({UnderLoad, {}, 3});
  std::ranges::for_each(groups, beside);
  if (others.size() > sharing.size()) {
    after(others);
    beside(others);
  }
  return suspects;
}

// For tests that do not stand in this order in their files.
std::string option_for_order(const std::vector<const Test*>& tests) {
  constexpr int kMostSeeds = 100'000;
  if (std::ranges::is_sorted(tests, {}, &Test::position)) return "";
  for (int seed = 1; seed < kMostSeeds; ++seed) {
    if (shuffled(tests, std::to_string(seed)) == tests) return fmt::format(" --shuffle={}", seed);
  }
  return " --shuffle";
}

std::string command_for(const InputOptions& inputs, const Test& test, const Condition& condition) {
  constexpr std::size_t kRepeats = 20;
  std::vector<const Test*> tests = condition.others;
  const bool follows_itself = std::erase(tests, &test) > 0;
  tests.push_back(&test);
  std::string words =
      join(tests, " ", [](const Test* each) { return "--id " + shell_word(each->identity.id); });
  if (condition.kind == After && !follows_itself)
    return rerun_command(inputs, {}, words + " -j 1 --no-cache" + option_for_order(tests));
  if (condition.kind == Beside) words += fmt::format(" -j {}", tests.size());
  if (condition.kind == UnderLoad) words += fmt::format(" --busy {}", busy_loops());
  return rerun_command(inputs, {},
                       fmt::format("{} --repeat {}", words, std::max(kRepeats, condition.repeats)));
}

void require_verdict(const TestResult& result) {
  const AttemptResult& attempt = result.attempts.at(0);
  if (attempt.status == Status::Skip)
    throw UserError(fmt::format("{} is skipped here: {}", result.test.id, attempt.skip_reason));
  if (attempt.has_finding("build"))
    throw UserError(fmt::format("the BUILD of {} fails; `tspec run` shows how", result.test.id));
}

}  // namespace

DiagnosisReport diagnose(const DiagnoseRequest& request, Workspace& workspace) {
  if (const auto problem = form_problem(TextForm::Duration, request.time))
    throw UserError("--for: " + *problem);
  const std::vector<const Test*> named = workspace.select({.ids = {request.id}});
  if (named.size() != 1) {
    throw UserError(fmt::format("that names {}; give one id, such as {}",
                                counted(named.size(), "test"), shell_word(named[0]->identity.id)));
  }
  const Test& test = *named[0];
  std::vector<const Test*> tests = workspace.select(request.others.filter);
  std::erase(tests, &test);
  tests.push_back(&test);
  const Plan plan = workspace.compile(tests);
  const auto treatments = RunPlanner(request.others, workspace, false).treatments(plan, false, 0);
  std::vector<const Test*> others;
  for (std::size_t i = 0; i + 1 < tests.size(); ++i) {
    if (!treatments[i].instead) others.push_back(tests[i]);
  }

  catch_interrupts(false);
  Experiments experiments(request, workspace, plan, test);
  workspace.notices().note("running it alone");
  require_verdict(experiments.observe({&test}).tests[0]);
  const Rate alone = experiments.measure_alone();
  if (!others.empty()) {
    workspace.notices().note("seeing what it shares with " + counted(others.size(), "other test"));
    experiments.observe(others);
  }
  const std::string& root = workspace.world().root;
  DiagnosisReport report{
      search(alone, suspects_of(root, test, others, experiments.seen), std::ref(experiments)),
      &test};
  if (std::filesystem::exists(experiments.aside)) {
    make_state_folder(state_folder(root));
    workspace.notices().note(
        "files that were written have their old contents again; the new ones are in " +
        experiments.aside);
  }
  report.busy_loops = busy_loops();
  const std::optional<Cause>& cause = report.diagnosis.cause;
  report.command = command_for(request.inputs, test, cause ? cause->condition : Condition());
  if (!cause && !report.diagnosis.always_fails_alone()) return report;
  std::set<std::string> shared;
  for (const Test* other : cause ? cause->condition.others : others) {
    for (std::string& name :
         shared_between(root, experiments.seen.at(&test), experiments.seen.at(other))) {
      if (cause || name.starts_with("the file ")) shared.insert(std::move(name));
    }
  }
  report.shared.assign(shared.begin(), shared.end());
  return report;
}

}  // namespace tspec

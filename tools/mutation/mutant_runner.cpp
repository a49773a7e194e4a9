#include "tools/mutation/mutant_runner.hpp"

#include <fmt/core.h>
#include <sys/resource.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <limits>

#include "base/files.hpp"
#include "base/linux/namespaces.hpp"
#include "base/ranges.hpp"
#include "runtime/plan/operations.hpp"
#include "runtime/properties/search.hpp"
#include "tools/mutation/includes.hpp"
#include "tools/mutation/inputs.hpp"

namespace tspec::mutation {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

// A limit is this many times what the clean copy took, and some seconds more.
constexpr double kSlowdown = 4;
constexpr double kSpareForTest = 1;
constexpr double kSpareForBuild = 10;

// It has the root's name, which a build may use.
std::string top_of(const Setup& setup, const JobLocation& site) {
  return site.own("copy") / fs::path(setup.root).filename();
}

Relocation enter_copy(const Setup& setup, const JobLocation& site) {
  const std::string top = top_of(setup, site);
  fs::create_directories(top);
  fs::create_directories(site.own("tmp"));
  Relocation relocation(setup.root, top);
  relocation.apply_to_environment();
  if (site.mounts) mount_over(setup.root, top);
  fs::current_path(top);
  setenv("TMPDIR", site.own("tmp").c_str(), 1);
  // These caches lie outside the copy, and can be set to trust a file's size and time.
  unsetenv("PYTHONPYCACHEPREFIX");
  setenv("CCACHE_NODIRECT", "1", 1);
  setenv("CCACHE_READONLY", "1", 1);
  const rlimit no_cores{};
  setrlimit(RLIMIT_CORE, &no_cores);
  end_searches_at_first_failure();
  return relocation;
}

}  // namespace

std::string JobLocation::own(std::string_view name) const {
  return fmt::format("{}/{}/{}", scratch, job, name);
}

MutantRunner::MutantRunner(const Setup& setup, const JobLocation& site,
                           std::function<bool()> is_cancelled)
    : setup_(setup),
      site_(site),
      relocation_(enter_copy(setup, site)),
      copy_(site.original(), top_of(setup, site), site.own("products"), relocation_),
      plan_(setup.compile_in_copy(relocation_)),
      job_{site.scratch,
           [this, ask = std::move(is_cancelled)] {
             if (reading_) reading_->collect();
             return ask();
           }},
      options_{.attempt = setup.attempt} {
  options_.attempt.builds = Builds::Skipped;
  const auto is_c = [](const Source& source) { return is_c_family(source.path()); };
  const Includes includes(copy_.top(),
                          std::ranges::any_of(setup.sources, is_c) ? copy_.listing() : Listing{});
  for (const Source& source : setup.sources)
    includers_.push_back(includes.includers_of(source.path()));
}

Reply MutantRunner::prepare() {
  std::set<std::size_t> affected;
  for (std::size_t i = 0; i < setup_.sources.size(); ++i) {
    const Source& source = setup_.sources[i];
    affected.insert(source.tests.begin(), source.tests.end());
    put(i, source.file->text());
  }
  std::vector<std::size_t> tests(affected.begin(), affected.end());
  const Listing users_files = copy_.listing();
  reading_.emplace(copy_.top(), folders_in(users_files), FolderWatch::For::Opening);
  build_first(tests);
  auto read = reading_->take();
  require_sources_unchanged();
  copy_.checkpoint();
  reading_->take();

  std::erase_if(tests, [&](std::size_t test) {
    const auto& instead = setup_.treatments[test].instead;
    return instead && instead->status == Status::Skip;
  });
  const Trial trial = test_clean(tests);
  if (trial.failure) {
    throw std::runtime_error(
        "a test fails without any mutant, so none was tried\n\n" + trial.failure->report +
        "\nIf `tspec run` passes, the test may need a file outside the root, or a LOCK on what "
        "its copies in other jobs use too.");
  }
  auto more = reading_->take();
  reading_.reset();
  if (!more) read.reset();
  if (read) read->merge(*more);
  Reply reply{.seconds = seconds_,
              .build_seconds = build_seconds_,
              .read_files = files_that_matter(read, users_files, copy_.products())};
  for (std::size_t i = 0; i < tests.size(); ++i) {
    if (trial.run.tests[i].status == Status::Flaky) reply.unreliable.insert(tests[i]);
  }
  return reply;
}

void MutantRunner::build_first(const std::vector<std::size_t>& tests) {
  const Plan plan = plan_of_builds(tests);
  RunOptions options = options_;
  options.attempt.builds = Builds::Only;
  const Trial trial = run(plan, options, {});
  if (trial.failure) {
    throw std::runtime_error("the clean copy does not build, so no mutant was tried\n\n" +
                             trial.failure->report);
  }
  build_memory_ = trial.most_memory;
  std::map<const Test*, std::string> commands;
  for (std::size_t i = 0; i < plan.tests.size(); ++i) {
    const AttemptResult& attempt = trial.run.tests[i].attempts.at(0);
    commands[plan.tests[i]] = attempt.command;
    build_seconds_ += attempt.seconds;
  }
  for (const Source& source : setup_.sources) {
    std::set<std::string> known = {""};
    std::vector<std::size_t> builders;
    std::ranges::copy_if(source.tests, std::back_inserter(builders), [&](std::size_t test) {
      return known.insert(commands[plan_.tests[test]]).second;
    });
    builds_.push_back(plan_of_builds(builders));
  }
}

void MutantRunner::require_sources_unchanged() const {
  for (const Source& source : setup_.sources) {
    const fs::path path = fs::path(copy_.top()) / source.path();
    if (fs::weakly_canonical(path) == path && fs::is_regular_file(path) &&
        read_file(path, kMaxFileBytes) == relocation_(source.file->text()))
      continue;
    throw std::runtime_error("the BUILD rewrites " + source.path() +
                             ", so mutate the file that it is made from");
  }
}

void MutantRunner::put(std::size_t source, std::string_view text) {
  const fs::path path = setup_.sources[source].path();
  std::chrono::nanoseconds time = time_now();
  if (setup_.sources[source].language == Language::Python) {
    // Python trusts byte code whose source has the same size and second, wherever it keeps it. So
    // no two texts get one second, in any job.
    last_stamp_ = std::max(last_stamp_, std::chrono::floor<std::chrono::seconds>(time)) + 1s;
    while (last_stamp_.count() % site_.jobs != site_.job) last_stamp_ += 1s;
    if (!builds_.empty()) time = last_stamp_;
    // And some byte code is trusted whatever its source is like.
    const std::string cached = path.parent_path() / "__pycache__" / path.stem() += ".";
    for (auto entry = copy_.listing().lower_bound(cached);
         entry != copy_.listing().end() && entry->first.starts_with(cached); ++entry)
      copy_.remove(entry->first);
  }
  copy_.write(path, text, time);
  // Many a Makefile does not say which objects depend on a header.
  for (const std::string& includer : includers_[source]) {
    if (look_at(copy_.top() + "/" + includer)) set_modified(copy_.top() + "/" + includer, time);
  }
}

std::optional<Failure> MutantRunner::build(std::size_t source, const Limits& limits) {
  RunOptions options = options_;
  options.attempt.builds = Builds::Only;
  options.attempt.checks_requirements = false;
  Trial trial = run(builds_[source], options, limits);
  changes_of_build_ = copy_.count_changes();
  if (limits.seconds.empty()) {
    build_seconds_ = std::max(build_seconds_, trial.run.seconds);
    build_memory_ = std::max(build_memory_, trial.most_memory);
  }
  return std::move(trial.failure);
}

std::optional<Failure> MutantRunner::install(std::size_t source, std::string_view text,
                                             bool builds_afresh) {
  copy_.restore();
  if (builds_afresh) copy_.remove_compiled();
  put(source, text);
  if (text == setup_.sources[source].file->text()) return build(source, {});
  return build(source, {std::vector(builds_[source].tests.size(),
                                    kSlowdown * build_seconds_ + kSpareForBuild),
                        setup_.memory_limit + 2 * build_memory_});
}

Trial MutantRunner::run(const Plan& plan, const RunOptions& options, Limits limits) {
  LimitedExecutor executor(job_, std::move(limits));
  Observer nobody;
  return {executor.run(plan, options, nobody), executor.failure, executor.most_memory};
}

Plan MutantRunner::plan_of_builds(std::vector<std::size_t> tests) const {
  std::erase_if(tests, [&](std::size_t test) {
    return !find_step<BuildStep>(plan_.tests[test]->procedure->steps);
  });
  return plan_of(tests);
}

Plan MutantRunner::plan_of(const std::vector<std::size_t>& tests) const {
  Plan plan{.code = plan_.code, .world = plan_.world};
  for (const std::size_t test : tests) plan.tests.push_back(plan_.tests[test]);
  return plan;
}

std::optional<Failure> MutantRunner::test(std::span<const CandidateTest> candidates) {
  std::vector<std::size_t> tests;
  Limits limits{.memory = setup_.memory_limit};
  for (const CandidateTest& candidate : candidates) {
    tests.push_back(candidate.test);
    limits.seconds.push_back(kSlowdown * seconds_[candidate.test] + kSpareForTest);
  }
  return run(plan_of(tests), options_, limits).failure;
}

Trial MutantRunner::test_clean(const std::vector<std::size_t>& tests) {
  copy_.restore();
  RunOptions options = options_;
  options.retry_budget = std::numeric_limits<std::size_t>::max();
  for (const std::size_t test : tests) options.treatments.push_back(setup_.treatments[test]);
  Trial trial = run(plan_of(tests), options, {.memory = setup_.memory_limit});
  for (std::size_t i = 0; i < tests.size() && !trial.failure; ++i) {
    const TestResult& result = trial.run.tests[i];
    if (result.status != Status::Pass && result.status != Status::Flaky) continue;
    seconds_[tests[i]] = std::max(seconds_[tests[i]], result.attempts.back().seconds);
  }
  return trial;
}

std::vector<std::size_t> MutantRunner::passing_tests() const {
  return mapped(seconds_, [](const auto& entry) { return entry.first; });
}

}  // namespace tspec::mutation

#include "tools/mutation/mutant_runner.hpp"

#include <fmt/core.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <limits>

#include "base/files.hpp"
#include "base/linux/namespaces.hpp"
#include "base/ranges.hpp"
#include "base/strings.hpp"
#include "base/visible.hpp"
#include "runtime/plan/operations.hpp"
#include "runtime/properties/search.hpp"
#include "tools/mutation/compiler_errors.hpp"
#include "tools/mutation/confinement.hpp"
#include "tools/mutation/includes.hpp"
#include "tools/mutation/inputs.hpp"

namespace tspec::mutation {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

// A limit is this many times what the clean copy took, and some seconds more.
constexpr double kSlowdown = 4;
constexpr double kSpareForTest = 1;
constexpr double kSpareAtFirstTry = 0.2;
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
  confine_by_mounts(setup, site);
  fs::current_path(top);
  setenv("TMPDIR", site.own("tmp").c_str(), 1);
  // These caches lie outside the copy, and can be set to trust a file's size and time.
  unsetenv("PYTHONPYCACHEPREFIX");
  setenv("CCACHE_NODIRECT", "1", 1);
  setenv("CCACHE_READONLY", "1", 1);
  setenv("CCACHE_NOSTATS", "1", 1);
  // These tools fail without a place to write to.
  setenv("CCACHE_TEMPDIR", site.own("tmp").c_str(), 1);
  setenv("GOCACHE", site.own("go-cache").c_str(), 1);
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
  confine_job(setup, site, {copy_.top(), site.own("products")});
}

Reply MutantRunner::prepare() {
  std::set<std::size_t> affected;
  for (std::size_t i = 0; i < setup_.sources.size(); ++i) {
    const Source& source = setup_.sources[i];
    affected.insert(source.tests.begin(), source.tests.end());
    put(i, source.file->text());
  }
  std::vector<std::size_t> tests(affected.begin(), affected.end());
  reading_.emplace(copy_.top(), folders_in(users_files_), FolderWatch::For::Opening);
  build_first(tests);
  const auto opened_by_builds = reading_->take();
  require_sources_unchanged();
  copy_.checkpoint();
  // From here on, not even a mutant that deletes all it can keeps the copy from being restored.
  confine_job(setup_, site_, {copy_.top()});
  reading_->take();
  built_files_ = copy_.products();
  for (const Source& source : setup_.sources) built_files_.erase(source.path());
  std::ranges::copy_if(built_files_, std::back_inserter(built_programs_), [&](const auto& path) {
    const auto mode = copy_.listing().at(path).mode;
    return S_ISREG(mode) && (mode & S_IXUSR) != 0;
  });

  std::erase_if(tests, [&](std::size_t test) {
    const auto& instead = setup_.treatments[test].instead;
    return instead && instead->status == Status::Skip;
  });
  std::set<std::size_t> unreliable;
  const Trial trial = test_first(tests, unreliable);
  if (trial.failure) {
    throw std::runtime_error(
        "a test fails without any mutant, so none was tried\n\n" + trial.failure->report +
        "\nIf `tspec run` passes, the test may need a file outside the root, or a LOCK on what "
        "its copies in other jobs use too." +
        confinement_hint(setup_));
  }
  Reply reply{.unreliable = std::move(unreliable),
              .read_files = take_read_files(),
              .machine_parts = take_machine_parts(),
              .seconds = seconds_,
              .build_seconds = build_seconds_,
              .build_inputs = files_that_matter(opened_by_builds, users_files_, built_files_)};
  std::set<std::string> named = files_named_in(reply.build_inputs, copy_.top(), users_files_);
  std::erase_if(named, [&](const std::string& path) { return setup_.defines_tests(path); });
  reply.build_inputs.merge(files_that_matter(named, users_files_, built_files_));
  reply.build_inputs.merge(files_used_unseen(users_files_, built_files_));
  reply.build_inputs.merge(files_used_by_other_names(reply.read_files));
  for (const auto& entry : copy_.listing()) {
    const std::string folder = fs::path(entry.first).parent_path();
    const bool is_uppermost = folder.empty() || users_files_.contains(folder);
    if (is_uppermost && (built_files_.contains(entry.first) || !users_files_.contains(entry.first)))
      reply.build_outputs.insert(entry.first);
  }
  for (std::size_t i = 0; i < tests.size(); ++i) {
    if (trial.run.tests[i].status == Status::Flaky) reply.unreliable.insert(tests[i]);
  }
  return reply;
}

// What a test opens through a hard link, or after moving it, is not reported under its own name.
std::set<std::string> MutantRunner::files_used_by_other_names(const std::set<std::string>& opened) {
  std::set<std::string> paths = copy_.find_differences();
  reading_->take();
  std::erase_if(paths, [&](const std::string& path) {
    return opened.contains(path) || is_under(path, ".git") || contains(path, "__pycache__") ||
           !fs::is_regular_file(fs::path(copy_.top()) / path);
  });
  return files_that_matter(paths, users_files_, built_files_);
}

void MutantRunner::note_opened_files() {
  read_files_.merge(files_that_matter(reading_->take(), users_files_, built_files_));
}

std::set<std::string> MutantRunner::take_read_files() {
  note_opened_files();
  return std::exchange(read_files_, {});
}

// The files that this opens itself are not noted.
void MutantRunner::restore() {
  note_opened_files();
  if (copy_.restore())
    reading_.emplace(copy_.top(), folders_in(users_files_), FolderWatch::For::Opening);
  reading_->take();
}

void MutantRunner::build_first(const std::vector<std::size_t>& tests) {
  const Plan plan = plan_of_builds(tests);
  RunOptions options = options_;
  options.attempt.builds = Builds::Only;
  const Trial trial = observe_builds(plan, options, {});
  if (trial.failure) {
    throw std::runtime_error("the clean copy does not build, so no mutant was tried\n\n" +
                             trial.failure->report + confinement_hint(setup_));
  }
  build_memory_ = trial.most_memory;
  usual_compiler_errors_ = compiler_errors_in(trial.run);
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
    for (const std::string& compiled : copy_.byte_code_of(path)) copy_.remove(compiled);
  }
  copy_.write(path, text, time);
  // Many a Makefile does not say which objects depend on a header.
  for (const std::string& includer : includers_[source]) {
    if (look_at(copy_.top() + "/" + includer)) set_modified(copy_.top() + "/" + includer, time);
  }
}

std::optional<Failure> MutantRunner::build(std::size_t source, const Limits& limits,
                                           bool is_observed) {
  RunOptions options = options_;
  options.attempt.builds = Builds::Only;
  options.attempt.checks_requirements = false;
  Trial trial = is_observed ? observe_builds(builds_[source], options, limits)
                            : run(builds_[source], options, limits);
  changes_of_build_ = copy_.count_changes();
  if (limits.seconds.empty()) {
    build_seconds_ = std::max(build_seconds_, trial.run.seconds);
    build_memory_ = std::max(build_memory_, trial.most_memory);
    usual_compiler_errors_.merge(compiler_errors_in(trial.run));
  }
  // Many a Makefile goes on after an error, and leaves the old program or none.
  if (!trial.failure && !is_interpreted(setup_.sources[source].language)) {
    for (const std::string& error : compiler_errors_in(trial.run)) {
      if (!usual_compiler_errors_.contains(error))
        return Failure{.reason = visible_line(error), .report = visible_line(error) + "\n"};
    }
  }
  return std::move(trial.failure);
}

std::optional<Failure> MutantRunner::install(std::size_t source, std::string_view text,
                                             bool builds_afresh) {
  restore();
  if (builds_afresh) copy_.remove_compiled();
  put(source, text);
  const bool is_clean = text == setup_.sources[source].file->text();
  // The clean copy may have been up to date, and so have needed no compiler.
  const bool is_observed = !is_clean && !builds_[source].tests.empty() &&
                           observed_builds_.emplace(source, builds_afresh).second;
  if (auto failure = build(source, is_clean ? Limits() : limits_of_build(source), is_observed))
    return failure;
  // The BUILD may hide its errors, and any test would then seem to kill the mutant.
  for (const std::string& program : built_programs_) {
    if (look_at(copy_.top() + "/" + program)) continue;
    if (is_clean) unneeded_programs_.emplace(source, program);
    if (unneeded_programs_.contains({source, program})) continue;
    const std::string reason = "the BUILD has not made " + visible_line(program);
    return Failure{.reason = reason, .report = reason + "\n"};
  }
  return std::nullopt;
}

std::optional<Failure> MutantRunner::install_all(
    const std::map<std::size_t, std::string_view>& texts, bool builds_afresh) {
  restore();
  if (builds_afresh) copy_.remove_compiled();
  for (const auto& [source, text] : texts) put(source, text);
  std::set<std::vector<const Test*>> built;
  for (const auto& [source, text] : texts) {
    if (!built.insert(builds_[source].tests).second) continue;
    if (auto failure = build(source, limits_of_build(source))) return failure;
  }
  return std::nullopt;
}

Limits MutantRunner::limits_of_build(std::size_t source) const {
  return {std::vector(builds_[source].tests.size(), kSlowdown * build_seconds_ + kSpareForBuild),
          setup_.memory_limit + 2 * build_memory_};
}

Limits MutantRunner::limits_of(const std::vector<std::size_t>& tests, Try kind) {
  const double spare = kind == Try::First ? kSpareAtFirstTry : kSpareForTest;
  return {mapped(tests, [&](std::size_t test) { return kSlowdown * seconds_[test] + spare; }),
          setup_.memory_limit};
}

RunOptions MutantRunner::options_with_retries(const std::vector<std::size_t>& tests) const {
  RunOptions options = options_;
  options.retry_budget = std::numeric_limits<std::size_t>::max();
  for (const std::size_t test : tests) options.treatments.push_back(setup_.treatments[test]);
  return options;
}

Trial MutantRunner::run(const Plan& plan, const RunOptions& options, Limits limits,
                        Observer* observer) {
  LimitedExecutor executor(job_, std::move(limits));
  Observer nobody;
  return {executor.run(plan, options, observer ? *observer : nobody), executor.failure,
          executor.most_memory};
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

Trial MutantRunner::try_tests(std::span<const CandidateTest> candidates, Try kind) {
  const std::vector<std::size_t> tests = mapped(candidates, &CandidateTest::test);
  note_opened_files();
  return run(plan_of(tests), options_, limits_of(tests, kind));
}

bool MutantRunner::have_tests_opened(std::size_t source) {
  reading_->collect();
  return !reading_->is_complete() || reading_->so_far().contains(setup_.sources[source].path());
}

Trial MutantRunner::test_with_retries(const std::vector<std::size_t>& tests, Observer& observer) {
  return run(plan_of(tests), options_with_retries(tests), limits_of(tests, Try::Final), &observer);
}

Trial MutantRunner::test_clean(const std::vector<std::size_t>& tests) {
  restore();
  Trial trial = run(plan_of(tests), options_with_retries(tests), {.memory = setup_.memory_limit});
  note_passes(tests, trial);
  return trial;
}

void MutantRunner::note_passes(const std::vector<std::size_t>& tests, const Trial& trial) {
  for (std::size_t i = 0; i < tests.size() && !trial.failure; ++i) {
    const TestResult& result = trial.run.tests[i];
    if (result.status != Status::Pass && result.status != Status::Flaky) continue;
    ++clean_passes_[tests[i]];
    seconds_[tests[i]] = std::max(seconds_[tests[i]], result.attempts.back().seconds);
  }
}

std::vector<std::size_t> MutantRunner::passing_tests() const {
  return mapped(seconds_, [](const auto& entry) { return entry.first; });
}

}  // namespace tspec::mutation

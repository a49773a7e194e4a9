#include "cli/mutate/mutate.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <utility>

#include "base/files.hpp"
#include "base/visible.hpp"
#include "cli/mutate/progress_bar.hpp"
#include "cli/mutate/subject.hpp"
#include "cli/reports/output_file.hpp"
#include "cli/stream.hpp"
#include "runtime/scheduling/interrupts.hpp"
#include "runtime/scheduling/pool.hpp"
#include "tools/mutation/report.hpp"

namespace tspec {
namespace {

namespace fs = std::filesystem;
using namespace mutation;

bool json_takes_stdout(const Options& options) {
  return options.json == "-" || options.json == "/dev/stdout";
}

// `tspec mutate run --json parse.c` is an easy mistake, and must not cost the source.
void check_json_path(const Options& options) {
  if (!options.json || json_takes_stdout(options) || names_descriptor(*options.json)) return;
  const std::string& path = *options.json;
  const bool holds_something_else = fs::is_regular_file(path) && fs::file_size(path) > 0 &&
                                    !is_json_report(read_file(path, 16 * kMaxFileBytes));
  if (path.empty() || path.ends_with('/') || fs::is_directory(path) || holds_something_else ||
      language_of(path, "") || path.ends_with(".tspec")) {
    throw Refusal(fmt::format(
        "--json takes the file to write, a new one or an earlier report, and `{}` cannot be that",
        path));
  }
}

void write_json(const Options& options, const Setup& setup, const Results& results) {
  if (!options.json) return;
  const std::string text = without_ci_markers(json_report(setup, results), "\\u0023");
  json_takes_stdout(options) ? standard_output().write(text)
                             : write_output_file(*options.json, text);
}

// Otherwise the report of an earlier run could be taken for this one's.
int replacing_old_report(const Options& options, const std::function<int()>& command) {
  check_json_path(options);
  try {
    return command();
  } catch (const std::exception&) {
    if (options.json && fs::is_regular_file(*options.json) && !names_descriptor(*options.json))
      write_json(options, {}, {});
    throw;
  }
}

void drop_stale(Results& results, const Setup& setup) {
  for (const std::string& path : results.drop_stale(setup))
    complain("note", "the results for " + path +
                         " are dropped: it, its tests, or their options or variables changed");
}

int conclude(const Options& options, const MutateOptions& own, const Setup& setup,
             const Results& results) {
  OutputStream& screen = json_takes_stdout(options) ? standard_error() : standard_output();
  screen.write(render_results(setup, results, options.verbose, screen.palette()));
  write_json(options, setup, results);
  const Score score = score_of(setup, results);
  if (score.untried > 0) complain("note", "`tspec mutate run` goes on with the untried mutants");
  if (interrupting_signal() != 0) return kSignalled + interrupting_signal();
  if (score.untried > 0) return kTestFailed;
  if (!score.percent()) {
    complain("error", "no mutant was built, so there is no score");
    return kNothingSelected;
  }
  return *score.percent() >= own.min_score.value_or(100) ? kAllWell : kTestFailed;
}

// The stored results, and the project as their run saw it.
struct Review {
  explicit Review(const std::vector<std::string>& files)
      : root(mutation_root(files)), results(ResultsFile(root).load()) {
    if (results.files.empty())
      throw Refusal("there are no results for " + root + "; `tspec mutate run` makes them",
                    kNothingSelected);
    const Invocation& invocation = results.invocation;
    subject.emplace(Options{.arguments = invocation.arguments,
                            .modules = invocation.modules,
                            .settings = invocation.settings,
                            .profile = invocation.profile,
                            .seed = invocation.seed},
                    root, Workspace::Warnings::Hide);
    std::set<std::string> paths =
        files.empty() ? subject->listed_sources() : subject->named_sources(files);
    for (const auto& entry : results.files) {
      if (files.empty() && fs::is_regular_file(path_from(root, entry.first)))
        paths.insert(entry.first);
    }
    setup = subject->setup(paths, results.version);
    drop_stale(results, setup);
  }

  std::string root;
  Results results;
  std::optional<MutationSubject> subject;
  Setup setup;
};

}  // namespace

int mutate_run(const Options& options, const MutateOptions& own) {
  return replacing_old_report(options, [&] {
    const std::string root = mutation_root(own.files);
    MutationSubject subject(options, root, Workspace::Warnings::Show);
    const auto paths =
        own.files.empty() ? subject.listed_sources() : subject.named_sources(own.files);
    if (paths.empty()) {
      throw Refusal(
          "name the source files to mutate, here or with SOURCES in a MUTATE block in "
          "project.tspec");
    }
    const Setup setup = subject.setup(paths, TSPEC_VERSION);
    const std::size_t all = score_of(setup, {}).untried;
    if (all == 0) throw Refusal("found nothing to mutate in these files", kNothingSelected);

    ResultsFile file(root);
    file.lock();
    Results results = own.fresh ? Results{} : file.load();
    results.invocation = subject.invocation();
    if (std::exchange(results.version, TSPEC_VERSION) != TSPEC_VERSION && !results.files.empty()) {
      complain("note",
               "the stored results are another version's, whose rules for tests may differ");
      results.files.clear();
    }
    drop_stale(results, setup);
    // Should the clean run fail, what was to be forgotten must not come back.
    if (own.fresh) file.save(results);
    if (const std::size_t known = all - score_of(setup, results).untried; known > 0)
      complain("note",
               fmt::format("an earlier run has tried {} of {}", known, counted(all, "mutant")));
    catch_interrupts(false);
    {
      ProgressBar bar(setup, results);
      const std::size_t jobs = options.jobs != 0 ? options.jobs : usable_cores();
      run_campaign(setup, {std::min(jobs, affordable_workers()), !own.no_mount}, results, file,
                   bar);
    }
    return conclude(options, own, setup, results);
  });
}

int mutate_results(const Options& options, const MutateOptions& own) {
  return replacing_old_report(options, [&] {
    const Review review(own.files);
    return conclude(options, own, review.setup, review.results);
  });
}

int mutate_show(const Options& options) {
  const Review review({});
  std::vector<const Mutant*> found;
  for (const Source& source : review.setup.sources) {
    for (const Mutant& mutant : source.mutants) {
      if (mutant.id.starts_with(options.subject)) found.push_back(&mutant);
    }
  }
  if (found.empty()) {
    throw Refusal(
        fmt::format("no mutant has the id {}; ids change with their file, and `tspec mutate "
                    "results -v` lists them",
                    options.subject));
  }
  if (found.size() > 1)
    throw Refusal(
        fmt::format("the ids of {} mutants start with `{}`", found.size(), options.subject));
  standard_output().write(
      render_mutant(*found[0], review.results.verdict_of(*found[0]), standard_output().palette()));
  return kAllWell;
}

}  // namespace tspec

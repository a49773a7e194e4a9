#include "driver/mutate/mutate.hpp"

#include <fmt/core.h>

#include <filesystem>
#include <utility>

#include "base/files.hpp"
#include "base/variables.hpp"
#include "base/visible.hpp"
#include "driver/mutate/changed_lines.hpp"
#include "runtime/scheduling/interrupts.hpp"
#include "runtime/scheduling/pool.hpp"
#include "tools/mutation/report.hpp"

namespace tspec {

namespace fs = std::filesystem;
using namespace mutation;

namespace {

void require_landlock(Notices& notices) {
  const LandlockSupport support = landlock_support();
  if (support == LandlockSupport::None) {
    throw UserError(
        "this system does not offer Landlock, so a mutant could change or delete any of your "
        "files; pass --unconfined to accept that, as in a container that you can lose");
  }
  if (support == LandlockSupport::WithoutTruncate)
    notices.warn(
        "before Linux 6.2, a mutant can still empty a file outside its copy with truncate(2)");
}

}  // namespace

Mutation::Mutation(const MutateRequest& request, Notices& notices)
    : root_(mutation_root(request.mutants.files)),
      subject_(std::in_place, request.inputs, request.profile, root_, notices,
               Workspace::Warnings::Show),
      options_{std::min(request.jobs != 0 ? request.jobs : usable_cores(), affordable_workers()),
               !request.no_mount, !request.all_tests} {
  const auto paths = subject_->sources(request.mutants.files);
  if (paths.empty()) {
    throw UserError(
        "name the source files to mutate, here or with SOURCES in a MUTATE block in project.tspec");
  }
  results = {.version = TSPEC_VERSION};
  setup = subject_->setup(paths, results);
  if (score_of(setup, {}).untried == 0)
    throw NothingSelected("found nothing to mutate in these files");
  if (request.mutants.changed)
    unparsed_changes = keep_changed_mutants(setup, *request.mutants.changed, notices);
  if (setup.sources.empty()) return;
  if (!request.unconfined) {
    require_landlock(notices);
    setup.allowances = subject_->allowances();
  }

  file_.lock();
  if (!request.fresh) load_for_run(notices);
  drop_stale(notices);
  results.invocation = subject_->invocation();
  for (const Source& source : setup.sources) {
    const auto record = results.files.find(source.path());
    if (!request.all_tests || record == results.files.end()) continue;
    std::erase_if(record->second.verdicts, [](const auto& entry) {
      return entry.second.outcome == MutantStatus::NoCoverage;
    });
  }
  const std::size_t all = score_of(setup, {}).untried;
  // Should the clean run fail, what was to be forgotten must not come back.
  if (request.fresh) file_.save(results);
  if (const std::size_t known = all - score_of(setup, results).untried; known > 0)
    notices.note(fmt::format("an earlier run has tried {} of {}", known, counted(all, "mutant")));
}

void Mutation::load_for_run(Notices& notices) {
  Results stored = file_.load();
  if (stored.version == results.version && stored.format == results.format) {
    results = std::move(stored);
  } else if (!stored.files.empty()) {
    notices.note("the stored results are another version's, whose rules for tests may differ");
  }
}

Mutation::Mutation(const MutantSelection& selection, Notices& notices)
    : root_(mutation_root(selection.files)) {
  const std::vector<std::string>& files = selection.files;
  results = file_.load();
  if (results.files.empty())
    throw NothingSelected("there are no results for " + root_ + "; `tspec mutate run` makes them");
  const auto& [settings, modules, arguments, profile, seed] = results.invocation;
  subject_.emplace(InputOptions{.arguments = arguments, .modules = modules, .settings = settings},
                   ProfileOptions{profile, seed}, root_, notices, Workspace::Warnings::Hide);
  std::set<std::string> paths = subject_->sources(files);
  for (const auto& entry : results.files) {
    if (files.empty() && fs::is_regular_file(path_from(root_, entry.first)))
      paths.insert(entry.first);
  }
  setup = subject_->setup(paths, results);
  if (results.format == kFirstResultsFormat) {
    notices.note("these results are from before tspec changed statements, calls and strings");
    for (Source& source : setup.sources)
      std::erase_if(source.mutants, std::mem_fn(&Mutant::is_structural));
  }
  drop_stale(notices);
  if (selection.changed)
    unparsed_changes = keep_changed_mutants(setup, *selection.changed, notices);
  std::erase_if(results.new_comments, [&](const auto& entry) {
    return std::ranges::none_of(setup.sources, [&](const Source& source) {
      const auto record = results.files.find(source.path());
      return record != results.files.end() && record->second.inputs.contains(entry.first);
    });
  });
}

void Mutation::drop_stale(Notices& notices) {
  const Dropped dropped = results.drop_stale(setup);
  if (!dropped.by_machine.empty()) {
    notices.note(fmt::format("all results are dropped: builds or tests use {}, which has changed",
                             in_quotes(dropped.by_machine)));
  }
  for (const auto& [path, cause] : dropped.by_layout) {
    notices.note(fmt::format(
        "the results for {} are dropped: a test may look for {}, which is new, gone or changed",
        path, in_quotes(cause)));
  }
  for (const std::string& path : dropped.wholly) {
    notices.note("the results for " + path +
                 " are dropped: it, its tests, or their options or variables changed");
  }
  for (const std::string& path : dropped.partly)
    notices.note(
        "the tests of " + path +
        " or files that they read changed, so only the kills that this cannot affect are kept");
}

std::string Mutation::ci_annotations(bool are_errors) const {
  if (own_variable("GITHUB_ACTIONS") != "true") return "";
  const std::string checkout = own_variable("GITHUB_WORKSPACE");
  return github_annotations(setup, results, are_errors,
                            fs::proximate(root_, checkout.empty() ? "." : checkout));
}

void Mutation::run(CampaignObserver& observer) {
  if (setup.sources.empty()) return;
  catch_interrupts(false);
  run_campaign(setup, options_, results, file_, observer);
}

const Mutant& Mutation::find(const std::string& id) const {
  std::vector<const Mutant*> found;
  for (const Source& source : setup.sources) {
    for (const Mutant& mutant : source.mutants) {
      if (mutant.id.starts_with(id)) found.push_back(&mutant);
    }
  }
  if (found.size() == 1) return *found[0];
  if (!found.empty())
    throw UserError(fmt::format("the ids of {} mutants start with `{}`", found.size(), id));
  throw UserError(
      fmt::format("no mutant has the id {}; ids change with their file, and `tspec mutate results "
                  "-v` lists them",
                  id));
}

void require_mutation_report_path(const std::string& path) {
  if (path == "-" || names_descriptor(path)) return;
  const bool holds_something_else = fs::is_regular_file(path) && fs::file_size(path) > 0 &&
                                    !is_json_report(read_file(path, 16 * kMaxFileBytes));
  if (path.empty() || path.ends_with('/') || fs::is_directory(path) || holds_something_else ||
      language_of(path, "") || path.ends_with(".tspec")) {
    throw UserError(fmt::format(
        "--json takes the file to write, a new one or an earlier report, and `{}` cannot be that",
        path));
  }
}

}  // namespace tspec

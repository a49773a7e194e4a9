#include "driver/mutate/mutate.hpp"

#include <fmt/core.h>

#include <filesystem>
#include <utility>

#include "base/files.hpp"
#include "runtime/scheduling/interrupts.hpp"
#include "runtime/scheduling/pool.hpp"
#include "tools/mutation/report.hpp"

namespace tspec {

namespace fs = std::filesystem;
using namespace mutation;

Mutation::Mutation(const MutateRequest& request, Notices& notices)
    : root_(mutation_root(request.files)),
      subject_(std::in_place, request.inputs, request.profile, root_, notices,
               Workspace::Warnings::Show),
      options_{std::min(request.jobs != 0 ? request.jobs : usable_cores(), affordable_workers()),
               !request.no_mount} {
  const auto paths = subject_->sources(request.files);
  if (paths.empty()) {
    throw UserError(
        "name the source files to mutate, here or with SOURCES in a MUTATE block in project.tspec");
  }
  setup = subject_->setup(paths, TSPEC_VERSION);
  const std::size_t all = score_of(setup, {}).untried;
  if (all == 0) throw NothingSelected("found nothing to mutate in these files");

  file_.lock();
  if (!request.fresh) results = file_.load();
  results.invocation = subject_->invocation();
  if (std::exchange(results.version, TSPEC_VERSION) != TSPEC_VERSION && !results.files.empty()) {
    notices.note("the stored results are another version's, whose rules for tests may differ");
    results.files.clear();
  }
  drop_stale(notices);
  // Should the clean run fail, what was to be forgotten must not come back.
  if (request.fresh) file_.save(results);
  if (const std::size_t known = all - score_of(setup, results).untried; known > 0)
    notices.note(fmt::format("an earlier run has tried {} of {}", known, counted(all, "mutant")));
}

Mutation::Mutation(const std::vector<std::string>& files, Notices& notices)
    : root_(mutation_root(files)) {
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
  setup = subject_->setup(paths, results.version);
  drop_stale(notices);
}

void Mutation::drop_stale(Notices& notices) {
  for (const std::string& path : results.drop_stale(setup)) {
    notices.note("the results for " + path +
                 " are dropped: it, its tests, or their options or variables changed");
  }
}

void Mutation::run(CampaignObserver& observer) {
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

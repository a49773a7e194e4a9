// Undetected mutants as annotations for GitHub Actions.
#include "tools/mutation/report.hpp"

#include <fmt/core.h>

#include <filesystem>
#include <utility>

#include "base/visible.hpp"
#include "tools/reports/github.hpp"

namespace tspec::mutation {

namespace {

// A line gets one for each survivor, or one for all its uncovered mutants.
void annotate(const Source& source, const Results& results, MutantStatus status,
              std::vector<reports::Annotation>& annotations) {
  std::size_t last_line = 0;
  for (const Mutant& mutant : source.mutants) {
    const Verdict* verdict = results.verdict_of(mutant);
    if (!verdict || verdict->outcome != status) continue;
    reports::Annotation annotation{.file = source.path(),
                                   .line = mutant.span.position().line,
                                   .title = "no coverage",
                                   .message = "No test runs this code."};
    if (status == MutantStatus::Survived) {
      annotation.title = fmt::format("mutant {} survived ({})", mutant.id, mutant.kind);
      annotation.message = "No test notices this change:\n" + render_change(mutant);
    } else if (std::exchange(last_line, annotation.line) == annotation.line) {
      continue;
    }
    annotations.push_back(std::move(annotation));
  }
}

}  // namespace

std::string github_annotations(const Setup& setup, const Results& results, bool are_errors,
                               const std::string& root_in_repository) {
  std::vector<reports::Annotation> annotations;
  // Survivors first, since only a few annotations are shown.
  for (const MutantStatus status : {MutantStatus::Survived, MutantStatus::NoCoverage}) {
    for (const Source& source : setup.sources) annotate(source, results, status, annotations);
  }
  const std::size_t count = annotations.size();
  annotations.resize(std::min(count, reports::kAnnotationsOfALevel));
  std::string text;
  for (reports::Annotation& annotation : annotations) {
    annotation.level = are_errors ? "error" : "warning";
    annotation.file =
        (std::filesystem::path(root_in_repository) / annotation.file).lexically_normal();
    text += reports::workflow_command(annotation);
  }
  if (count > reports::kAnnotationsOfALevel) {
    text += reports::workflow_command(
        {.level = "notice",
         .title = "tspec",
         .message = fmt::format("Only {} of {} undetected changes are annotated",
                                reports::kAnnotationsOfALevel, count)});
  }
  return without_ci_markers(text);
}

}  // namespace tspec::mutation

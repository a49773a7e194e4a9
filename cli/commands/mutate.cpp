// tspec mutate
#include "driver/mutate/mutate.hpp"
#include "base/strings.hpp"
#include "base/visible.hpp"
#include "cli/commands/commands.hpp"
#include "cli/progress_bar.hpp"
#include "cli/shared_options.hpp"
#include "cli/stream.hpp"
#include "driver/reports/output_stream.hpp"
#include "runtime/scheduling/interrupts.hpp"
#include "tools/mutation/report.hpp"

namespace tspec {
namespace {

using namespace mutation;

constexpr std::size_t kListedBytes = 500;

struct ScoreOptions {
  std::optional<double> min_score;
  std::optional<std::string> json;
  bool verbose = false;

  bool json_takes_stdout() const { return json == "-" || json == "/dev/stdout"; }
};

// main() has emptied an earlier report, so none stays if this is never reached.
int show_score(const ScoreOptions& options, const MutantSelection& selection,
               const Mutation& mutation) {
  const Setup& setup = mutation.setup;
  OutputStream& screen = options.json_takes_stdout() ? standard_error() : standard_output();
  const Score score = score_of(setup, mutation.results);
  const bool is_enough = score.percent() >= options.min_score.value_or(100);
  const bool has_no_changes = selection.changed && setup.sources.empty();
  screen.write(has_no_changes ? "the changed lines have no mutants\n"
                              : mutation.ci_annotations(!is_enough) +
                                    render_results(setup, mutation.results, options.verbose,
                                                   screen.palette()));
  if (options.json) {
    const std::string text = without_ci_markers(json_report(setup, mutation.results), "\\u0023");
    options.json_takes_stdout() ? standard_output().write(text)
                                : write_output_file(*options.json, text);
  }
  if (const auto& lines = mutation.unparsed_changes;
      !lines.empty() && interrupting_signal() == 0 && (has_no_changes || is_enough)) {
    throw NothingSelected("these changed lines cannot be parsed, so the score leaves them out: " +
                          clipped(join(lines, ", "), kListedBytes) +
                          "; to accept that, mark them `no-mutate`");
  }
  if (has_no_changes) return kAllWell;
  if (score.untried > 0) notices().note("`tspec mutate run` goes on with the untried mutants");
  if (interrupting_signal() != 0) return kSignalled + interrupting_signal();
  if (score.untried > 0) return kTestFailed;
  if (const auto& unchecked = mutation.results.new_comments; !unchecked.empty()) {
    notices().note("`tspec mutate run` must first check that no test reads the new comments in " +
                   unchecked.begin()->first);
    return kTestFailed;
  }
  if (!score.percent()) throw NothingSelected("no mutant was built, so there is no score");
  return is_enough ? kAllWell : kTestFailed;
}

ScoreOptions& add_scoring(Subcommand& command, MutantSelection& selection) {
  auto& options = command.make<ScoreOptions>();
  command.option("files", selection.files, "",
                 "Source files (default: the SOURCES of the project)");
  command.option("--changed", selection.changed, "[=REF]",
                 "Only the lines changed since REF (default: the main branch)");
  command.option("--min-score", options.min_score, "PERCENT", "Exit with 0 from this percentage on")
      .percentage();
  command.option("--json", options.json, "FILE", "Write a mutation-testing-elements report")
      .value_defaults_to("-");
  command.flag("-v,--verbose", options.verbose, "List every mutant, not only the survivors");
  command.prepare([&] {
    if (options.json) require_mutation_report_path(*options.json);
  });
  return options;
}

void add_mutate_run(Subcommand run) {
  auto& request = run.make<MutateRequest>();
  const ScoreOptions& scoring = add_scoring(run, request.mutants);
  run.option("-j,--jobs", request.jobs, "N", "Mutants at once (default: the usable cores)")
      .between(1, 1024);
  run.flag("--fresh", request.fresh, "Forget all earlier results");
  run.flag("--no-mount", request.no_mount, "Do not mount the copies over the root");
  run.flag("--all-tests", request.all_tests, "Also run the tests that do not reach a mutant");
  run.flag("--unconfined", request.unconfined, "Let mutants write, signal and connect anywhere");
  add_definitions(run, request.inputs);
  run.option("--profile", request.profile.name, "NAME",
             "How hard to try properties: dev, ci, deep");
  run.option("--seed", request.profile.seed, "N",
             "Where random numbers start (default: the profile's, or 0)")
      .not_negative();
  run.action([&] {
    Mutation mutation(request, notices());
    {
      ProgressBar bar(mutation.setup, mutation.results);
      mutation.run(bar);
    }
    return show_score(scoring, request.mutants, mutation);
  });
}

}  // namespace

void add_mutate(Subcommand top) {
  Subcommand mutate =
      top.subcommand("mutate", "Find the changes to a program that no test notices");
  add_mutate_run(mutate.subcommand("run", "Try the mutants that have no result yet"));

  Subcommand results = mutate.subcommand("results", "Show the score and the survivors");
  auto& selection = results.make<MutantSelection>();
  const ScoreOptions& scoring = add_scoring(results, selection);
  results.action([&] { return show_score(scoring, selection, Mutation(selection, notices())); });

  Subcommand show = mutate.subcommand("show", "Show a mutant as a diff");
  auto& id = show.make<std::string>();
  show.option("id", id, "", "The mutant's id, or its first digits").required();
  show.action([&] {
    const Mutation mutation(MutantSelection(), notices());
    const Mutant& mutant = mutation.find(id);
    OutputStream& out = standard_output();
    out.write(render_mutant(mutant, mutation.results.verdict_of(mutant), out.palette()));
    return kAllWell;
  });
  mutate.refuse_without_subcommand("write `tspec mutate run [FILE...]`, `results` or `show ID`",
                                   true);
}

}  // namespace tspec

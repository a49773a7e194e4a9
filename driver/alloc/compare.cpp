// tspec alloc replay, live and ratchet
#include <fmt/core.h>

#include <filesystem>
#include <set>

#include "base/digest.hpp"
#include "base/time.hpp"
#include "base/visible.hpp"
#include "driver/alloc/commands.hpp"
#include "driver/alloc/files.hpp"
#include "driver/alloc/settings.hpp"
#include "driver/alloc/tests.hpp"
#include "tools/allocation/replay.hpp"
#include "tools/selection/discovery.hpp"

namespace tspec {
namespace {

using namespace alloc;

// Today's tests, with the rules that hold for them.
struct Project {
  Project(const InputOptions& inputs, Notices& notices)
      : workspace(inputs, notices, Workspace::Warnings::Hide) {
    if (!workspace.all_tests().empty()) workload = workload_of(workspace, workspace.compile_all());
  }

  Workspace workspace;
  Workload workload;  // an item for each of all_tests()
};

Model required_model(const Allocation& settings) {
  if (!settings.model) throw UserError("name the model to replay, with --model or MODEL");
  return load_model(settings);
}

std::string digest_of_model(const Model& model) { return Digest().add(model_text(model)).hex(); }

Holdout required_holdout(const ReplayRequest& request, const Model& model, Notices& notices) {
  Holdout holdout = holdout_of(load_observations(request.observations, notices), model);
  if (holdout.runs.empty() && holdout.left_out == 0) {
    throw UserError(fmt::format(
        "no run is newer than {}, up to which the model was fitted; fit it with a --holdout",
        format_time(model.fitted_until)));
  }
  return holdout;
}

Comparison replay_holdout(const ReplayRequest& request, Notices& notices) {
  if (request.observations.paths.empty())
    throw UserError("name the observations to replay, or use --commits");
  // Without a project, the working folder may be one that must not be searched.
  std::optional<Project> project;
  if (find_project(std::filesystem::current_path())) project.emplace(request.inputs, notices);
  const Allocation settings =
      overridden(project ? settings_of(project->workspace) : Allocation{}, request.size);
  const Model model = required_model(settings);
  const Holdout holdout = required_holdout(request, model, notices);

  Workload workload = project ? project->workload : Workload{};
  std::map<std::string, Item> tests;
  for (const Item& item : workload.items) tests[item.id] = item;
  Estimator estimator(model);
  std::vector<Trial> trials;
  for (const Measured& run : holdout.runs) {
    if (run.units.size() > kMostItems) throw UserError("a run has more than a million units");
    workload.items.clear();
    for (const auto& [id, time] : run.units)
      workload.items.push_back(tests.contains(id) ? tests[id] : Item{id});
    const auto count = request.size.shards || settings.target ? request.size.shards : run.shards;
    trials.push_back(replay(workload, estimator, size_for(settings, count), run));
  }
  Comparison comparison = compare("holdout", trials);
  comparison.left_out = holdout.left_out;
  comparison.model = digest_of_model(model);
  return comparison;
}

std::string cohort_of(std::size_t affected, std::size_t suites) {
  if (affected == suites) return "all suites";
  if (affected == 1) return "one suite";
  return affected * 2 < suites ? "some suites" : "most suites";
}

Comparison replay_commits(const ReplayRequest& request, Notices& notices) {
  const Project project(request.inputs, notices);
  const Workspace& workspace = project.workspace;
  const Allocation settings = overridden(settings_of(workspace), request.size);
  const Size size = size_for(settings, request.size.shards);
  const Model model = required_model(settings);
  const Measured measured = request.observations.paths.empty()
                                ? Measured{}
                                : required_holdout(request, model, notices).average();
  if (measured.units.empty())
    notices.note("with no observations to time them on, plans are timed on the model itself");

  std::set<const SourceFile*> suites;
  for (const Test* test : workspace.select()) suites.insert(test->identity.suite_file);
  const std::vector<Changes> commits = past_commits(request, workspace.world().root);
  if (commits.empty()) throw UserError("there is no commit to replay; is the clone shallow?");
  Estimator estimator(model);
  std::map<std::set<const SourceFile*>, Trial> known;  // many commits select the same
  std::vector<Trial> trials;
  for (const Changes& changes : commits) {
    std::set<const SourceFile*> affected;
    for (const auto& [suite, why] : find_affected(workspace.ownership(), changes)) {
      if (suites.contains(suite)) affected.insert(suite);
    }
    if (affected.empty()) continue;
    if (!known.contains(affected)) {
      Workload workload{.caps = project.workload.caps, .setups = project.workload.setups};
      for (std::size_t i = 0; i < project.workload.items.size(); ++i) {
        if (affected.contains(workspace.all_tests()[i].identity.suite_file))
          workload.items.push_back(project.workload.items[i]);
      }
      known[affected] = replay(workload, estimator, size, measured);
      known[affected].cohort = cohort_of(affected.size(), suites.size());
    }
    trials.push_back(known[affected]);
  }
  Comparison comparison = compare("commits", trials);
  comparison.left_out = commits.size() - trials.size();
  comparison.model = digest_of_model(model);
  return comparison;
}

Product report(const OutputPath& path, const std::function<Comparison()>& make) {
  const OutputFile output(path, mark_of(kComparisonKind));
  const Comparison comparison = make();
  return output.write(comparison_text(comparison), comparison_table(comparison));
}

}  // namespace

Product alloc_replay(const ReplayRequest& request, const OutputPath& path, Notices& notices) {
  const auto replay = request.commits || request.changes ? replay_commits : replay_holdout;
  return report(path, [&] { return replay(request, notices); });
}

Product alloc_live(const ObservationFiles& files, const OutputPath& path, Notices& notices) {
  return report(path, [&] { return compare_live(load_joinable(files, notices)); });
}

Judgement alloc_ratchet(const std::vector<std::string>& files, Notices& notices) {
  const Allocation settings = project_settings(notices);
  std::string text;
  std::size_t missed = 0;
  for (const std::string& file : with_folders_opened(files)) {
    const Comparison comparison = read_data(file, read_comparison);
    text += fmt::format("{} ({})\n", visible_line(file), comparison.of);
    std::vector<Verdict> verdicts = judge(comparison, settings.promotion.at(comparison.of));
    // What another model would have gained says nothing about the one that shards will follow.
    if (settings.model && !comparison.model.empty()) {
      const bool is_same = comparison.model == digest_of_model(load_model(settings));
      verdicts.push_back(
          {"model", is_same ? "the same" : "another", "the project's MODEL", is_same});
    }
    for (const Verdict& verdict : verdicts) {
      text += fmt::format("  {:<7}{:<26}{:>9}  {}\n", verdict.is_met ? "met" : "MISSED",
                          verdict.what, verdict.value, verdict.threshold);
      missed += verdict.is_met ? 0 : 1;
    }
  }
  if (missed > 0) {
    text += fmt::format("{} missed\n", counted(missed, "threshold"));
  } else if (settings.strategy == Strategy::Legacy) {
    text += "all met: to promote, write `STRATEGY balanced` in the ALLOCATION block\n";
  } else {
    text += "all met, and `balanced` is active\n";
  }
  return {text, missed == 0};
}

}  // namespace tspec

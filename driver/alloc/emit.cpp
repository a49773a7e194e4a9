// tspec alloc emit
#include <fmt/core.h>

#include <filesystem>
#include <set>

#include "base/encoding.hpp"
#include "driver/alloc/files.hpp"
#include "driver/alloc/settings.hpp"
#include "driver/alloc/tests.hpp"
#include "driver/queue.hpp"
#include "driver/rerun_command.hpp"
#include "runtime/process/git.hpp"
#include "runtime/values/evaluator.hpp"
#include "tools/allocation/ingest.hpp"
#include "tools/allocation/pipelines.hpp"
#include "tools/allocation/runs.hpp"

namespace tspec {
namespace {

using namespace alloc;

// The changes that select the affected suites, so that no job asks its own git, which may lack the
// history. Nothing if the jobs are to leave no suite out.
std::string change_words(const Reasons& reasons, const Workspace& workspace) {
  constexpr std::size_t kLongest = 32 << 10;
  if (reasons.size() == workspace.ownership().suites.size()) return "";
  std::set<std::string> paths;
  for (const auto& entry : reasons) paths.insert(entry.second.path);
  paths.erase("");
  std::string words;
  for (const std::string& path : paths) {
    const auto from_here = (workspace.request().root / path)
                               .lexically_normal()
                               .lexically_relative(workspace.request().working_folder);
    words += " --affected=" + shell_word(from_here);
  }
  if (words.size() <= kLongest && is_utf8_text(words))
    return paths.empty() ? " --affected-by=/dev/null" : words;
  workspace.notices().note(
      "the changed paths do not fit into a command, so the jobs leave no suite out");
  return "";
}

// What makes each job select the same tests.
std::string selection_words(const InputOptions& options, const SelectionOptions& selection,
                            const std::string& changes) {
  std::string line;
  const auto add = [&](std::string_view option, const std::vector<std::string>& values) {
    for (const std::string& value : values) line += fmt::format(" {}{}", option, shell_word(value));
  };
  for (const std::string& path : options.paths)
    add("", {path.starts_with('-') ? "./" + path : path});
  add("--use=", options.modules);
  add("--set=", options.settings);
  add("--matrix=", options.matrix);
  add("--filter=", selection.filter.filters);
  add("-k ", selection.filter.keywords);
  add("--id=", selection.filter.ids);
  add("--tag=", selection.filter.tags);
  line += changes;
  if (selection.flaky != FlakyTests::Run) add("--flaky=", {selection.flaky_word()});
  if (!options.arguments.empty()) line += " --";
  add("", options.arguments);
  return line;
}

std::size_t count_shards(const Workspace& workspace, const Plan& plan, const EmitRequest& request) {
  const Workload workload = workload_of(workspace, plan);
  const Allocation settings = overridden(settings_of(workspace), request.size);
  const Size size = size_for(settings, request.size.shards);
  const bool needs_model =
      !size.shards || request.adds_shadows || settings.strategy != Strategy::Legacy;
  const Model model = needs_model ? load_model(settings) : Model{};
  const Costs costs = Estimator(model).costs_of(workload);
  const Planner planner(workload, costs);
  // Neither service accepts no job at all.
  return std::max<std::size_t>(planner.plan(Strategy::Legacy, planner.count_for(size)).size(), 1);
}

// The URL has lost its password by now. The pipeline's id stays the same when a job is retried.
std::optional<std::string> queue_words(const EmitRequest& request, const std::string& job) {
  if (!request.queue) return std::nullopt;
  require_valid({.url = request.queue, .build = job});
  return fmt::format(" --queue {} --build {}{}", shell_word(*request.queue), shell_word(job + "-"),
                     request.service == "gitlab"
                         ? R"("${CI_PROJECT_ID:?}-${CI_PIPELINE_ID:?}")"
                         : R"("${GITHUB_REPOSITORY:?}-${GITHUB_RUN_ID:?}")");
}

// Jobs start at the top of the checkout.
std::filesystem::path folder_in_checkout() {
  const auto top = top_of_checkout(".");
  const std::filesystem::path here = std::filesystem::current_path();
  return top && here != *top ? here.lexically_relative(*top) : "";
}

}  // namespace

Product alloc_emit(const EmitRequest& request, const OutputPath& path, Notices& notices) {
  const bool is_gitlab = request.service == "gitlab";
  const OutputFile output(path, is_gitlab ? kGitLabMark : kGitHubMark);
  if (!is_gitlab && (request.include || request.extends))
    throw UserError("--include and --extends are for gitlab");
  Workspace workspace(request.inputs, notices, Workspace::Warnings::Hide);
  std::optional<Reasons> reasons;
  const Plan plan = compile_selection(request.selection, workspace, &reasons);
  const std::size_t count = count_shards(workspace, plan, request);
  std::string options;
  for (const std::string& name : request.may_differ) options += " --may-differ=" + shell_word(name);
  options += selection_words(request.inputs, request.selection,
                             reasons ? change_words(*reasons, workspace) : "");

  const std::string base = request.job.value_or(std::string(kDefaultJob));
  const std::filesystem::path folder = folder_in_checkout();
  // Unquoted, a word such as a=b would be no command.
  std::string start = request.program.find('=') == std::string::npos
                          ? shell_word(request.program)
                          : quote_for_shell(request.program);
  if (!folder.empty()) start = fmt::format("cd {} && {}", shell_word("." / folder), start);
  const auto from_folder = [&](const std::filesystem::path& file) {
    return file.lexically_relative(folder).string();
  };
  const std::optional<std::string> queue = queue_words(request, base);
  CiJob merge{.name = base + " merge", .report = "tspec-reports/junit.xml"};
  merge.command =
      fmt::format("{} merge --junit {}{}", start, from_folder(merge.report), queue.value_or(""));
  std::vector<CiJob> jobs;
  for (const bool is_shadow : {false, true}) {
    for (std::size_t index = 1; index <= count && (request.adds_shadows || !is_shadow); ++index) {
      CiJob job{
          .name = shard_job_name(base, is_shadow, index, count),
          .shard = fmt::format("{}/{}", index, count),
          .is_shadow = is_shadow,
          .report = fmt::format("tspec-reports/{}-{}.json", is_shadow ? "shadow" : "shard", index)};
      job.command =
          fmt::format("{} run{}{} --json {}{}", start, queue.value_or(" --shard " + job.shard),
                      is_shadow ? " --shadow" : "", from_folder(job.report), options);
      if (!is_shadow && !queue) merge.command += " " + from_folder(job.report);
      jobs.push_back(std::move(job));
    }
  }
  return output.write(
      is_gitlab ? gitlab_pipeline(jobs, merge, {request.include, request.extends})
                : github_matrix(jobs),
      fmt::format("{} for {}\n", counted(jobs.size(), "job"), counted(count, "shard")));
}

}  // namespace tspec

#include "driver/run/cluster.hpp"

#include <fmt/core.h>

#include <filesystem>

#include "base/files.hpp"
#include "base/linux/system.hpp"
#include "base/strings.hpp"
#include "base/variables.hpp"
#include "base/visible.hpp"
#include "driver/alloc/sharding.hpp"
#include "driver/rerun_command.hpp"
#include "tools/slurm/slurm_executor.hpp"

namespace tspec {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kEnd("\0", 1);

void write_list(const std::string& path, const auto& items) {
  std::string text;
  for (const std::string& item : items) text.append(item).append(kEnd);
  create_file(path, text, 0600);
}

std::vector<std::string> read_list(const std::string& path) {
  const std::string text = read_file(path, 4 * kMaxFileBytes);
  const auto items = split(text, kEnd);
  return {items.begin(), items.end() - 1};
}

// The selection is made once, by the submitter, so none of its options is passed on.
std::vector<std::string> arguments_for_tasks(const RunRequest& request,
                                             const SearchProfile& search) {
  std::vector<std::string> words = {"--filter=*", "--no-history", "--profile=" + search.name,
                                    "--seed=" + std::to_string(search.seed)};
  for (const auto& [name, is_set] :
       {std::pair("--fail-fast", request.fail_fast),
        {"--fail-on-flaky", request.fail_on_flaky},
        {"--flaky=skip", request.selection.flaky == FlakyTests::Skip},
        {"--keep-tmp", request.keep_tmp},
        {"--no-build", request.no_build},
        {"--cache", request.inputs.caches_all},
        {"--no-cache", request.no_cache},
        {"--report-output", request.report_output || request.verbose}}) {
    if (is_set) words.emplace_back(name);
  }
  if (request.repeat > 0) words.push_back("--repeat=" + std::to_string(request.repeat));
  for (const std::string& module : request.inputs.modules) words.push_back("--use=" + module);
  for (const std::string& setting : request.inputs.settings) words.push_back("--set=" + setting);
  for (const std::string& choice : request.inputs.matrix) words.push_back("--matrix=" + choice);
  words.insert(words.end(), request.inputs.paths.begin(), request.inputs.paths.end());
  words.emplace_back("--");
  words.insert(words.end(), request.inputs.arguments.begin(), request.inputs.arguments.end());
  return words;
}

// Returns the shell command that every task runs.
std::string write_orders(const std::string& folder, const RunRequest& request,
                         const Sharding& sharding, const AttemptOptions& attempt,
                         const std::optional<KnownIds>& known) {
  for (std::size_t i = 0; i < sharding.shards.size(); ++i) {
    std::vector<std::string> ids;
    for (const Test* test : sharding.shards[i]) ids.push_back(visible(test->identity.id));
    write_list(fmt::format("{}/{}.ids", folder, i + 1), ids);
  }
  std::vector<std::string> images;
  for (const auto& [reference, pinned] : attempt.images)
    images.insert(images.end(), {reference, pinned});
  write_list(folder + "/images", images);
  if (known) write_list(folder + "/known", *known);

  // In a file, because anybody can see a job's command.
  std::string script = fmt::format(
      "task={}/$SLURM_ARRAY_TASK_ID\nexec >\"$task.log\" 2>&1\ncd {} &&\n"
      "exec {} run --task \"$task\" --json \"$task.json\" --jobs {}",
      shell_word(folder), shell_word(fs::current_path()), shell_word(fs::read_symlink(kOwnProgram)),
      request.jobs != 0 ? std::to_string(request.jobs) : "\"${SLURM_CPUS_ON_NODE:-1}\"");
  for (const std::string& word : arguments_for_tasks(request, attempt.search))
    script += " " + shell_word(word);
  create_file(folder + "/task.sh", script + "\n", 0600);
  return "exec /bin/sh " + shell_word(folder + "/task.sh");
}

std::vector<std::string> sbatch_options(const RunRequest& request, const Plan& plan) {
  std::vector<std::string> words;
  if (own_variable("SBATCH_EXPORT").empty()) words.emplace_back("--export=ALL");
  if (request.jobs != 0) words.push_back(fmt::format("--cpus-per-task={}", request.jobs));
  // Tasks know nothing of each other's locks, so they must not meet on a node.
  if (std::ranges::any_of(plan.tests,
                          [](const Test* test) { return test->traits->is_exclusive(); }))
    words.emplace_back("--exclusive");
  for (const std::string& word : request.cluster.sbatch) {
    if (!word.starts_with('-'))
      throw UserError("--sbatch takes an option with its value, as in --sbatch=--partition=short");
    words.push_back(word);
  }
  return words;
}

}  // namespace

std::unique_ptr<Executor> slurm_executor(const RunRequest& request, const Workspace& workspace,
                                         const Plan& plan, const AttemptOptions& attempt,
                                         std::optional<KnownIds> known) {
  const ClusterOptions& cluster = request.cluster;
  if (const auto problem = form_problem(TextForm::Duration, cluster.queue_timeout))
    throw UserError("--queue-timeout: " + *problem);
  const Sharding sharding = divide(workspace, plan, cluster.shards, request.shard.is_shadow);
  const auto orders = [&request, &attempt, sharding,
                       ids = std::move(known)](const std::string& folder) {
    return write_orders(folder, request, sharding, attempt, ids);
  };
  return std::make_unique<SlurmExecutor>(
      SlurmOptions{sharding.shards, sbatch_options(request, plan),
                   *parse_duration(cluster.queue_timeout), orders},
      workspace.notices());
}

void narrow_to_task(const std::string& task, std::vector<const Test*>& tests) {
  const std::vector<std::string> list = read_list(task + ".ids");
  const KnownIds own(list.begin(), list.end());
  std::erase_if(tests, [&](const Test* test) { return !own.contains(visible(test->identity.id)); });
  if (tests.size() != list.size())
    throw UserError("this node finds other tests than the machine that submitted the run");
}

std::optional<KnownIds> join_tasks(const std::string& task, AttemptOptions& attempt) {
  const std::string folder = fs::path(task).parent_path();
  attempt.shared_builds = folder;
  const std::vector<std::string> images = read_list(folder + "/images");
  for (std::size_t i = 0; i + 1 < images.size(); i += 2) attempt.images[images[i]] = images[i + 1];
  if (!fs::exists(folder + "/known")) return std::nullopt;
  const std::vector<std::string> known = read_list(folder + "/known");
  return KnownIds(known.begin(), known.end());
}

}  // namespace tspec

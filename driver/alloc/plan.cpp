// tspec alloc plan
#include <fmt/core.h>
#include <fmt/format.h>

#include <numeric>
#include <unordered_map>

#include "base/digest.hpp"
#include "base/strings.hpp"
#include "base/visible.hpp"
#include "compiler/expand/resolve.hpp"
#include "driver/alloc/files.hpp"
#include "driver/alloc/settings.hpp"
#include "driver/alloc/tests.hpp"

namespace tspec {
namespace {

using namespace alloc;

constexpr std::string_view kPlanKind = "tspec-plan";

struct Subjects {
  Allocation settings;
  Workload workload;
  std::vector<std::string> hashes;  // of what each test runs; bare ids have none
};

Workload read_units(const std::string& text) {
  Workload workload;
  std::unordered_map<std::string_view, std::size_t> lines;
  std::size_t number = 0;
  const std::string unix_text = replace_all(replace_all(text, "\r\n", "\n"), "\r", "\n");
  for (const std::string_view line : split(unix_text, "\n")) {
    ++number;
    const std::string_view id = trim(line);
    if (id.empty()) continue;
    if (!is_utf8(id) || contains(id, {"\0", 1}))
      throw BadData(fmt::format("line {} is not UTF-8 text", number));
    if (const auto [first, is_new] = lines.emplace(id, number); !is_new)
      throw BadData(
          fmt::format("lines {} and {} are both {}", first->second, number, in_quotes(id)));
    if (lines.size() > kMostItems) throw BadData("it has more than a million units");
    workload.items.push_back({std::string(id)});
  }
  return workload;
}

Subjects bare_units(const PlanRequest& request, Notices& notices) {
  const SelectionOptions& options = request.selection;
  // TEST_FILTER is for suites, and so is no mistake here.
  Selection selection = options.filter;
  if (selection.variable) selection.filters.clear();
  if (!request.inputs.paths.empty() || !selection.is_everything() ||
      !request.inputs.matrix.empty() || options.is_by_change() || options.last_failed ||
      options.flaky != FlakyTests::Run)
    throw UserError("--units is the whole selection, so it goes with no suite or filter");
  const bool is_complete = request.size.model && (request.size.shards || request.size.target);
  Subjects subjects{is_complete ? Allocation{} : project_settings(notices),
                    read_data(*request.units, read_units)};
  if (subjects.workload.items.empty()) throw NothingSelected(*request.units + " names no unit");
  return subjects;
}

Subjects selected_tests(const PlanRequest& request, Notices& notices) {
  Workspace workspace(request.inputs, notices, Workspace::Warnings::Hide);
  const Plan plan = compile_selection(request.selection, workspace);
  Subjects subjects{settings_of(workspace), workload_of(workspace, plan)};
  for (const Test* test : plan.tests)
    subjects.hashes.push_back(hash_of(*test, workspace.world(), plan.code));
  return subjects;
}

// Of all that the shards run, whichever shard runs it.
std::string metadata_digest(const Subjects& subjects, const Shards& shards) {
  std::vector<std::pair<std::string_view, std::string_view>> all;
  for (const auto& shard : shards) {
    for (const std::size_t item : shard) {
      all.emplace_back(subjects.workload.items[item].id,
                       subjects.hashes.empty() ? std::string_view() : subjects.hashes[item]);
    }
  }
  std::ranges::sort(all);
  Digest digest;
  for (const auto& [id, hash] : all) digest.add(id).add(hash);
  return digest.hex();
}

std::string shards_text(const Workload& workload, const Shards& shards) {
  std::vector<std::string> lines;
  for (const auto& shard : shards) {
    const auto id_of = [&](std::size_t item) { return json_text(workload.items[item].id); };
    lines.push_back("\n      [" + join(shard, ", ", id_of) + "]");
  }
  return "[" + join(lines, ",") + "\n    ]";
}

// One strategy's part of the file and of the summary.
struct Written {
  std::string shards;
  std::string digest;
  std::string metadata;
  std::vector<double> seconds;

  double slowest() const { return seconds.empty() ? 0 : std::ranges::max(seconds); }
  std::string summary(bool has_times) const {
    if (!has_times) return counted(seconds.size(), "shard");
    return fmt::format("{}, the slowest {:.2f} s, {:.2f} s in all",
                       counted(seconds.size(), "shard"), slowest(),
                       std::accumulate(seconds.begin(), seconds.end(), 0.0));
  }
};

void warn_of_unseen(const Workload& workload, const Model& model, Notices& notices) {
  const std::size_t unseen = std::ranges::count_if(
      workload.items, [&](const Item& item) { return !model.units.contains(item.id); });
  if (unseen * 2 <= workload.items.size()) return;
  notices.warn(fmt::format("the model does not know {} of the {} ids; it has ids such as {}",
                           unseen, workload.items.size(), in_quotes(model.units.begin()->first)));
}

}  // namespace

Product alloc_plan(const PlanRequest& request, const OutputPath& path, Notices& notices) {
  const OutputFile output(path, mark_of(kPlanKind));
  const Subjects subjects =
      request.units ? bare_units(request, notices) : selected_tests(request, notices);
  const Workload& workload = subjects.workload;
  const Allocation settings = overridden(subjects.settings, request.size);
  const Size size = size_for(settings, request.size.shards);
  const Model model = load_model(settings);
  const bool has_times = !model.units.empty();
  if (has_times) warn_of_unseen(workload, model, notices);

  const Costs costs = Estimator(model).costs_of(workload);
  const Planner planner(workload, costs);
  const std::size_t count = planner.count_for(size);
  const auto write = [&](Strategy strategy) {
    const Shards shards = planner.plan(strategy, count);
    Written written{shards_text(workload, shards), digest_of(workload, shards),
                    metadata_digest(subjects, shards)};
    for (const Micros time : shard_times(workload, costs, shards))
      written.seconds.push_back(seconds_of(time));
    return written;
  };
  const Written legacy = write(Strategy::Legacy);
  const Written balanced = write(Strategy::Balanced);
  if (legacy.metadata != balanced.metadata)
    throw std::logic_error("a bug in tspec: the two plans do not run the same");
  if (!size.shards && balanced.slowest() > seconds_of(size.target)) {
    notices.warn(
        fmt::format("no number of shards meets the target of {} s", seconds_of(size.target)));
  }

  const std::string text =
      stored_head(kPlanKind) +
      fmt::format(R"(  "strategy": "{}",
  "units": {},
  "digests": {{
    "metadata": "{}",
    "legacy": "{}",
    "balanced": "{}"
  }},
  "seconds": {{
    "legacy": [{}],
    "balanced": [{}]
  }},
  "plans": {{
    "legacy": {},
    "balanced": {}
  }}
}}
)",
                  strategy_name(settings.strategy), planner.unit_count(), legacy.metadata,
                  legacy.digest, balanced.digest, fmt::join(legacy.seconds, ", "),
                  fmt::join(balanced.seconds, ", "), legacy.shards, balanced.shards);
  return output.write(
      text, fmt::format("{}{}\nlegacy:   {}\nbalanced: {}\n", counted(planner.unit_count(), "unit"),
                        has_times ? "" : "; without a model, all count as equal",
                        legacy.summary(has_times), balanced.summary(has_times)));
}

}  // namespace tspec

// tspec list and tspec check
#include <fmt/core.h>

#include "base/visible.hpp"
#include "cli/commands/commands.hpp"
#include "cli/shared_options.hpp"
#include "cli/stream.hpp"
#include "compiler/expand/resolve.hpp"
#include "driver/run/caching.hpp"
#include "driver/run_planner.hpp"
#include "driver/shard.hpp"
#include "driver/unused_files.hpp"

namespace tspec {
namespace {

struct ListOptions {
  InputOptions inputs;
  SelectionOptions selection;
  ShardOptions shard;
  bool verbose = false;
  bool why = false;
  bool hash = false;
};

std::string details(const TestIdentity& test, const Traits& traits, const Policy& policy) {
  std::string text = "  at " + visible_line(test.span.location()) + "\n";
  const auto add = [&](std::string_view what, const Location& location, const std::string& why) {
    text += fmt::format("  {} at {}{}{}\n", what, visible_line(location.text()),
                        why.empty() ? "" : ", ", visible_line(why));
  };
  if (traits.flaky) add("FLAKY", traits.flaky->span, traits.flaky->describe());
  if (traits.expired) add("expired FLAKY", traits.expired->span, traits.expired->describe());
  if (traits.fault) add("error", traits.fault->location, traits.fault->message);
  for (const auto& [what, entries] : {std::pair("QUARANTINE", &policy.quarantined),
                                      {"DISABLE", &policy.disabled},
                                      {"ATTEMPT_TO_FIX", &policy.attempts_to_fix}}) {
    if (const PolicyEntry* entry = find_entry(*entries, test))
      add(what, entry->span, entry->reason);
  }
  if (traits.no_auto_retry) text += "  NO_AUTO_RETRY\n";
  if (traits.prevents_suppression) text += "  PREVENT_FAILURE_SUPPRESSION\n";
  return text;
}

int list(const ListOptions& options) {
  const bool is_shard = options.shard.part.has_value();
  if (options.shard.is_shadow && !is_shard) throw UserError(kShadowWithoutShard);
  auto& workspace = until_exit<Workspace>(options.inputs, notices(), Workspace::Warnings::Hide);
  RunPlanner planner(options.selection, workspace);
  const bool needs_code = options.hash || options.verbose || options.why ||
                          options.selection.flaky != FlakyTests::Run || is_shard;
  Plan plan = needs_code ? workspace.compile(planner.select()) : Plan{planner.select()};
  // Tests that a run would skip have their place in its shards.
  planner.narrow_by_annotation(plan, !is_shard);
  narrow_to_shard(options.shard, std::nullopt, Builds::Skipped, workspace, plan);
  std::map<const Test*, std::optional<std::string>> stale;
  if (options.why && !planner.reasons()) {
    stale = reasons_to_run(workspace, plan);
    if (stale.empty())
      throw UserError("--why explains --changed, --affected, --affected-by or --cache; give one");
  }
  const auto why = [&](const Test* test) -> std::string {
    if (planner.reasons())
      return "because " + planner.reasons()->at(test->identity.suite_file).text;
    if (!stale.contains(test)) return "because it has no CACHE";
    return stale.at(test) ? "because " + *stale.at(test)
                          : "cached: nothing that it used has changed";
  };
  std::string lines;
  for (const Test* test : plan.tests) {
    if (options.hash) lines += hash_of(*test, workspace.world(), plan.code) + " ";
    lines += visible_line(test->identity.id) + "\n";
    if (options.why) lines += "  " + visible_line(why(test)) + "\n";
    if (options.verbose) lines += details(test->identity, *test->traits, workspace.policy());
  }
  standard_output().write(lines);
  return kAllWell;
}

int check(const InputOptions& inputs, bool lists_unused) {
  auto& workspace = until_exit<Workspace>(inputs, notices(), Workspace::Warnings::Show);
  const std::size_t files = workspace.request().suites.size();
  if (files == 0) throw NothingSelected("found no suite; `tspec init` writes a first one");
  if (lists_unused) {
    const std::vector<std::string> unused = find_unused_files(workspace);
    for (const std::string& path : unused) standard_output().write(printable_line(path) + "\n");
    return unused.empty() ? kAllWell : kTestFailed;
  }
  standard_output().write(fmt::format(
      "checked {} in {}: no errors, {}\n", counted(workspace.all_tests().size(), "test"),
      counted(files, "file"), counted(workspace.warning_count(), "warning")));
  return kAllWell;
}

}  // namespace

void add_list(Subcommand top) {
  Subcommand command = top.subcommand("list", "Print the ids of tests");
  auto& options = command.make<ListOptions>();
  add_filters(command, options.inputs, options.selection.filter);
  add_narrowing(command, options.inputs, options.selection);
  add_shard(command, options.shard, options.selection);
  command.flag("-v,--verbose", options.verbose,
               "Add each test's place, and what keeps it from counting");
  command.flag("--why", options.why, "Say which change selects each test, or makes it run again");
  command.flag("--cache", options.inputs.caches_all, "As if every suite said CACHE");
  command.flag("--hash", options.hash, "Put the hash of what it runs before each id");
  command.action([&] { return list(options); });
}

void add_check(Subcommand top) {
  Subcommand command = top.subcommand("check", "Find mistakes in suites, and run nothing");
  auto& inputs = command.make<InputOptions>();
  add_inputs(command, inputs);
  auto& lists_unused = command.make<bool>();
  command.flag("--unused", lists_unused, "List the expected files that no test uses")
      .excludes("paths");
  command.action([&] { return check(inputs, lists_unused); });
}

}  // namespace tspec

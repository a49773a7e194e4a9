// tspec list
#include <fmt/core.h>

#include "base/visible.hpp"
#include "cli/run_planner.hpp"
#include "cli/shard.hpp"
#include "cli/stream.hpp"
#include "compiler/expand/resolve.hpp"

namespace tspec {
namespace {

std::string details(const TestIdentity& test, const Traits& traits, const Policy& policy) {
  std::string text = "  at " + visible_line(test.span.location()) + "\n";
  const auto add = [&](std::string_view what, Span span, const std::string& why) {
    text += fmt::format("  {} at {}{}{}\n", what, visible_line(span.location()),
                        why.empty() ? "" : ", ", visible_line(why));
  };
  if (traits.flaky) add("FLAKY", traits.flaky->span, traits.flaky->describe());
  if (traits.expired) add("expired FLAKY", traits.expired->span, traits.expired->describe());
  if (traits.fault) add("error", traits.fault->span, traits.fault->message);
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

}  // namespace

int list_command(const Options& options) {
  auto& workspace = until_exit<Workspace>(options, Workspace::Warnings::Hide);
  RunPlanner planner(options, workspace);
  const bool needs_code =
      options.hash || options.verbose || options.flaky != "run" || options.shard;
  Plan plan = needs_code ? workspace.compile(planner.select()) : Plan{planner.select()};
  // Tests that a run would skip have their place in its shards.
  planner.narrow_by_annotation(plan, !options.shard);
  narrow_to_shard(options, workspace, plan);
  if (options.why && !planner.reasons())
    throw Refusal("--why explains --changed, --affected or --affected-by; give one");
  std::string lines;
  for (const Test* test : plan.tests) {
    if (options.hash) lines += hash_of(*test, workspace.world(), plan.code) + " ";
    lines += visible_line(test->identity.id) + "\n";
    if (options.why)
      lines +=
          "  because " + visible_line(planner.reasons()->at(test->identity.suite_file).text) + "\n";
    if (options.verbose)
      lines += details(test->identity, planner.traits_of(*test, plan), workspace.policy());
  }
  standard_output().write(lines);
  return kAllWell;
}

}  // namespace tspec

// The checks that every test gets without asking: leaks, crashes in the background, sanitizers.
#include <fmt/core.h>

#include <algorithm>

#include "base/strings.hpp"
#include "base/visible.hpp"
#include "runtime/attempt/explanations.hpp"
#include "runtime/attempt/steps.hpp"

namespace tspec::steps {
namespace {

std::string describe(const ProcessInfo& process) {
  const std::string line = join(process.arguments(), " ");
  return fmt::format("{} (pid {})", line.empty() ? process.name : clipped(line, 100), process.pid);
}

Finding describe(const Execution& execution, const std::vector<ProcessInfo>& leaks) {
  constexpr std::size_t kMostNamed = 5;
  Finding finding{std::string(kProcessLeak), execution.test().identity.span,
                  leaks.size() == 1
                      ? "process-leak: a process outlived this test"
                      : fmt::format("process-leak: {} processes outlived this test", leaks.size())};
  for (std::size_t i = 0; i < std::min(leaks.size(), kMostNamed); ++i)
    finding.notes.push_back({"leaked", describe(leaks[i])});
  return finding;
}

void look_for_leaks(Execution& execution) {
  Supervisor& processes = execution.processes();
  const bool waits =
      execution.result.status != Status::Cancelled && execution.settings().is_tracked;
  const auto leaks = waits ? processes.find_leaks() : std::vector<ProcessInfo>{};
  if (leaks.empty() && !processes.has_strays()) return;
  Finding finding = describe(execution, leaks);
  const bool are_gone = processes.stop_everything();
  if (leaks.empty()) return;
  finding.notes.push_back({"fix", are_gone
                                      ? "wait for it, start it with BEFORE, or stop it in a CLEANUP"
                                      : "it could not be killed, and is still running"});
  record_lifecycle(execution, std::move(finding));
}

// Of what a command left running: substitutions, jobs and daemons.
void look_for_late_failures(Execution& execution) {
  std::vector<FailedOrphan> failed = execution.processes().take_failed_orphans();
  for (Command& command : execution.processes().commands()) {
    auto failure = command.strict ? command.strict->unjudged_failure() : std::nullopt;
    if (failure) failed.push_back({failure->command, {.code = failure->status}});
  }
  if (!execution.is_passing()) return;
  for (const auto& [name, exit] : failed) {
    record_lifecycle(execution, {std::string(kBackgroundCrash), execution.test().identity.span,
                                 fmt::format("background-crash: `{}` {} in the background",
                                             clipped(name, 100), exit.describe())});
  }
}

}  // namespace

bool record_lifecycle(Execution& execution, Finding finding) {
  if (!execution.settings().is_tracked) return true;
  const DisableChecksStep* lifted = execution.settings().disabled_checks;
  if (lifted && std::ranges::count(lifted->checks, finding.kind) > 0) {
    finding.notes.push_back({"not enforced", lifted->reason});
  } else if (execution.worker().options.advisory_checks.contains(finding.kind)) {
    finding.notes.push_back({"not enforced", "the policy makes it ADVISORY"});
  } else {
    return execution.fail(Status::Fail, std::move(finding));
  }
  execution.result.context.push_back(std::move(finding));
  return true;
}

std::vector<Finding> take_sanitizer_reports(Execution& execution) {
  std::vector<Finding> findings;
  for (Command& command : execution.processes().commands()) {
    execution.processes().drain(command);
    for (Capture& stream : command.streams) {
      std::string line = stream.take_sanitizer_report();
      if (line.empty()) continue;
      findings.push_back({std::string(kSanitizerReport),
                          execution.test().identity.span,
                          "sanitizer-report: a sanitizer found a fault",
                          {{"report", std::move(line)}}});
      if (!command.label.empty()) findings.back().notes.push_back({"from", command.label});
    }
  }
  return findings;
}

void report_if_crashed(Execution& execution, Background& background) {
  const Command& command = *background.command;
  if (!command.exit || command.exit->code == 0 || command.exit->was_asked_to_stop()) return;
  background.is_reported = true;
  Finding finding =
      explain_helper(execution, command, {std::string(kBackgroundCrash), background.step->span},
                     "this", " during the test");
  finding.message.insert(0, "background-crash: ");
  record_lifecycle(execution, std::move(finding));
}

bool check_lifecycle(Execution& execution, const CheckLifecycleStep& /*step*/) {
  look_for_leaks(execution);
  execution.result.measured.max_rss =
      std::max(execution.result.measured.max_rss, execution.processes().take_orphans_max_rss());
  judge_late_output(execution);
  look_for_late_failures(execution);
  for (Finding& finding : take_sanitizer_reports(execution))
    record_lifecycle(execution, std::move(finding));
  if (execution.commands.recording && is_failure(execution.result.status))
    execution.commands.recording->describe_in(execution.result);
  return true;
}

}  // namespace tspec::steps

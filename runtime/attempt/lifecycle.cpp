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

Finding describe(const Attempt& attempt, const std::vector<ProcessInfo>& leaks) {
  constexpr std::size_t kMostNamed = 5;
  Finding finding{std::string(kProcessLeak), attempt.test.identity.span,
                  leaks.size() == 1
                      ? "process-leak: a process outlived this test"
                      : fmt::format("process-leak: {} processes outlived this test", leaks.size())};
  for (std::size_t i = 0; i < std::min(leaks.size(), kMostNamed); ++i)
    finding.notes.push_back({"leaked", describe(leaks[i])});
  return finding;
}

void look_for_leaks(Attempt& attempt) {
  Supervisor& processes = *attempt.processes;
  const bool waits = attempt.result.status != Status::Cancelled && attempt.settings.is_tracked;
  const auto leaks = waits ? processes.find_leaks() : std::vector<ProcessInfo>{};
  if (leaks.empty() && !processes.has_strays()) return;
  Finding finding = describe(attempt, leaks);
  const bool are_gone = processes.stop_everything();
  if (leaks.empty()) return;
  finding.notes.push_back({"fix", are_gone
                                      ? "wait for it, start it with BEFORE, or stop it in a CLEANUP"
                                      : "it could not be killed, and is still running"});
  record_lifecycle(attempt, std::move(finding));
}

// Of what a command left running: substitutions, jobs and daemons.
void look_for_late_failures(Attempt& attempt) {
  std::vector<FailedOrphan> failed = attempt.processes->take_failed_orphans();
  for (Command& command : attempt.processes->commands()) {
    auto failure = command.strict ? command.strict->unjudged_failure() : std::nullopt;
    if (failure) failed.push_back({failure->command, {.code = failure->status}});
  }
  if (!attempt.is_passing()) return;
  for (const auto& [name, exit] : failed) {
    record_lifecycle(attempt, {std::string(kBackgroundCrash), attempt.test.identity.span,
                               fmt::format("background-crash: `{}` {} in the background",
                                           clipped(name, 100), exit.describe())});
  }
}

}  // namespace

bool record_lifecycle(Attempt& attempt, Finding finding) {
  if (!attempt.settings.is_tracked) return true;
  const Step* lifted = attempt.settings.disabled_checks;
  const auto names_it = [&](const Template& name) { return name.pieces[0].text == finding.kind; };
  if (lifted && std::any_of(lifted->arguments.begin() + 1, lifted->arguments.end(), names_it)) {
    finding.notes.push_back({"not enforced", attempt.text(*lifted)});
  } else if (attempt.place.options.advisory_checks.contains(finding.kind)) {
    finding.notes.push_back({"not enforced", "the policy makes it ADVISORY"});
  } else {
    return attempt.fail(Status::Fail, std::move(finding));
  }
  attempt.result.context.push_back(std::move(finding));
  return true;
}

std::vector<Finding> take_sanitizer_reports(Attempt& attempt) {
  std::vector<Finding> findings;
  for (Command& command : attempt.processes->commands()) {
    attempt.processes->drain(command);
    for (Capture& stream : command.streams) {
      std::string line = stream.take_sanitizer_report();
      if (line.empty()) continue;
      findings.push_back({std::string(kSanitizerReport),
                          attempt.test.identity.span,
                          "sanitizer-report: a sanitizer found a fault",
                          {{"report", std::move(line)}}});
      if (!command.label.empty()) findings.back().notes.push_back({"from", command.label});
    }
  }
  return findings;
}

void look_for_crash(Attempt& attempt, Background& background) {
  const Command& command = *background.command;
  if (!command.exit || command.exit->code == 0 || command.exit->was_asked_to_stop()) return;
  background.is_sound = false;
  Finding finding =
      explain_helper(attempt, command, {std::string(kBackgroundCrash), background.step->span},
                     "this", " during the test");
  finding.message.insert(0, "background-crash: ");
  record_lifecycle(attempt, std::move(finding));
}

bool check_lifecycle(Attempt& attempt, const Step& /*step*/) {
  look_for_leaks(attempt);
  attempt.measured.max_rss =
      std::max(attempt.measured.max_rss, attempt.processes->take_orphans_max_rss());
  judge_late_output(attempt);
  look_for_late_failures(attempt);
  for (Finding& finding : take_sanitizer_reports(attempt))
    record_lifecycle(attempt, std::move(finding));
  return true;
}

bool disable_checks(Attempt& attempt, const Step& step) {
  attempt.settings.disabled_checks = &step;
  return true;
}

bool stop_tracking(Attempt& attempt, const Step& /*step*/) {
  attempt.settings.is_tracked = false;
  return true;
}

}  // namespace tspec::steps

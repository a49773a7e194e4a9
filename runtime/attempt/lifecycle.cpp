// The checks that every test gets without asking: leaks, crashes in the background, sanitizers.
#include <fmt/core.h>

#include <algorithm>
#include <csignal>

#include "grammar/strings.hpp"
#include "grammar/visible.hpp"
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

// The test may stop a BEFORE itself, by the signals that people stop programs with.
void look_for_crash(Attempt& attempt, const Background& background) {
  constexpr std::array kRequests = {SIGTERM, SIGKILL, SIGINT, SIGPIPE};
  const auto& exit = background.command->exit;
  if (!exit || exit->code == 0 || exit->code == 128 + SIGHUP ||
      std::ranges::count(kRequests, exit->fatal_signal()) > 0)
    return;
  record_lifecycle(attempt,
                   {std::string(kBackgroundCrash), background.step->span,
                    fmt::format("background-crash: this {} during the test", exit->describe())});
}

bool check_lifecycle(Attempt& attempt, const Step& /*step*/) {
  look_for_leaks(attempt);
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

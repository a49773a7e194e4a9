// tspec diagnose
#include "driver/diagnose.hpp"

#include <fmt/core.h>

#include "base/visible.hpp"
#include "cli/commands/commands.hpp"
#include "cli/shared_options.hpp"
#include "cli/stream.hpp"
#include "runtime/scheduling/interrupts.hpp"

namespace tspec {
namespace {

using namespace diagnosis;

std::string describe(const DiagnosisReport& report, const Condition& condition,
                     std::size_t most_named) {
  using enum Condition::Kind;
  if (condition.kind == Alone) return "alone";
  if (condition.kind == UnderLoad)
    return fmt::format("under CPU load ({})", counted(report.busy_loops, "busy loop"));
  const auto name = [&](const Test* test) {
    return test == report.test ? "itself" : test->identity.id;
  };
  return (condition.kind == After ? "after " : "beside ") +
         (condition.others.size() > most_named ? counted(condition.others.size(), "test")
                                               : join(condition.others, " and ", name));
}

std::vector<std::string> conclusion_of(const DiagnosisReport& report) {
  const Diagnosis& found = report.diagnosis;
  const std::string shared = join(report.shared, ", ");
  const std::string command = "To see it: " + report.command;
  if (found.cause) {
    const Condition& condition = found.cause->condition;
    std::vector<std::string> lines = {
        fmt::format("Cause: it {} {}.", found.always_fails_alone() ? "passes only" : "fails",
                    describe(report, condition, SIZE_MAX))};
    if (!condition.others.empty())
      lines.push_back(shared.empty() ? "They were not seen to share anything."
                                     : fmt::format("They share {}.", shared));
    lines.push_back(command);
    return lines;
  }
  std::vector<std::string> lines = {found.ran_out_of_time
                                        ? "No cause was found in the time; --for gives more."
                                        : "No cause was found."};
  if (found.alone.failed == 0) return lines;
  lines.emplace_back(found.always_fails_alone() ? "It fails every time, even alone."
                                                : "It fails now and then, even alone.");
  if (!shared.empty())
    lines.push_back(fmt::format("If an earlier run has left {}, undo that and try again.", shared));
  lines.push_back(command);
  return lines;
}

void print(const DiagnosisReport& report) {
  const Diagnosis& found = report.diagnosis;
  std::vector<std::string> lines = {report.test->identity.id + " failed"};
  const auto add_rate = [&](Rate rate, const Condition& condition, std::string_view unit) {
    if (rate.tries == 0) return;
    lines.push_back(fmt::format("  {:>3} of {:>3} {} {}", rate.failed, rate.tries, unit,
                                describe(report, condition, 2)));
  };
  add_rate(found.alone, {}, "times");
  for (const auto& [condition, rate] : found.tried) add_rate(rate, condition, "times");
  if (const auto& cause = found.cause) {
    const std::size_t repeats = cause->condition.repeats;
    lines.push_back(repeats == 1
                        ? "and then, taking turns, in"
                        : fmt::format("and then, taking turns at {} tries a run, in", repeats));
    add_rate(cause->with, cause->condition, "runs");
    add_rate(cause->without, {}, "runs");
  }
  lines.emplace_back();
  std::ranges::move(conclusion_of(report), std::back_inserter(lines));
  for (const std::string& line : lines) standard_output().write(visible_line(line) + "\n");
}

int explain_flake(DiagnoseRequest request) try {
  request.inputs.observes_all = true;
  print(diagnose(request,
                 until_exit<Workspace>(request.inputs, notices(), Workspace::Warnings::Hide)));
  return kAllWell;
} catch (const UserError&) {
  if (interrupting_signal() == 0) throw;
  return kSignalled + interrupting_signal();
}

}  // namespace

void add_diagnose(Subcommand top) {
  Subcommand command = top.subcommand("diagnose", "Find out what makes a flaky test fail");
  auto& request = command.make<DiagnoseRequest>();
  command.option("test", request.id, "ID", "The flaky test").required();
  add_filters(command, request.inputs, request.others.filter);
  command.option("--for", request.time, "TIME", "How long the experiments may take (default: 2m)");
  command.footer("The filters choose the other tests, with which it is tried.");
  command.action([&] { return explain_flake(request); });
}

}  // namespace tspec

#include "tools/coverage/blind_spots.hpp"

#include <fmt/core.h>

#include "base/strings.hpp"
#include "runtime/plan/operations.hpp"

namespace tspec::coverage {
namespace {

std::vector<const Step*> steps_of(const Plan& plan) {
  std::set<const Procedure*> procedures;
  for (const Test* test : plan.tests) procedures.insert(test->procedure);
  for (const auto& [id, service] : plan.services()) procedures.insert(service);
  std::vector<const Step*> steps;
  for (const Procedure* procedure : procedures)
    std::ranges::copy(all_steps(*procedure), std::back_inserter(steps));
  std::erase_if(steps, [](const Step* step) { return !step->span.file; });
  return steps;
}

std::string first_and_count(const std::set<std::string>& places) {
  return *places.begin() +
         (places.size() > 1 ? fmt::format(" and {} more", places.size() - 1) : "");
}

bool bypasses_python_hook(std::string_view command) {
  const bool replaces_path = contains(command, "PYTHONPATH=") &&
                             !contains(command, "$PYTHONPATH") &&
                             !contains(command, "${PYTHONPATH");
  return replaces_path || std::ranges::any_of(std::array{"-I", "-E", "-S"}, [&](const char* flag) {
           return contains(command, fmt::format("python {}", flag)) ||
                  contains(command, fmt::format("python3 {}", flag));
         });
}

}  // namespace

void warn_of_dropped_variables(const Plan& plan, ProjectCounts& project) {
  std::set<std::string> clearing;
  std::set<std::string> bypassing;
  for (const Step* step : steps_of(plan)) {
    if (is_among(step->keyword(), {"ENV", "BUILD", "REQUIRES", "FILE"}) ||
        step->keyword().starts_with("EXPECT"))
      continue;
    const std::string_view text = step->span.text();
    if (contains(text, "env -i ") || contains(text, "env - ") || contains(text, "BASH_ENV="))
      clearing.insert(step->span.location());
    if (bypasses_python_hook(text)) bypassing.insert(step->span.location());
  }
  if (!clearing.empty()) {
    project.warn(fmt::format(
        "`env -i` and `BASH_ENV=` keep programs from being measured ({}); use CLEAN_ENV and ENV",
        first_and_count(clearing)));
  }
  if (!bypassing.empty() && project.uses(Language::Python)) {
    project.warn(
        fmt::format("Python is not measured under -I, -E or -S, or if a command replaces "
                    "PYTHONPATH ({}); set that with ENV",
                    first_and_count(bypassing)));
  }
}

void warn_of_signals(const Plan& plan, const RunResult& run, ProjectCounts& project) {
  if (!project.uses(Language::C) && !project.uses(Language::Rust)) return;
  std::set<std::string> places;
  for (const auto& [id, service] : plan.services()) places.insert(service->span.location());
  for (const Step* step : steps_of(plan)) {
    if (is_among(step->keyword(), {"BEFORE", "AFTER", "SIGNAL"}))
      places.insert(step->span.location());
  }
  for (const TestResult& result : run.tests) {
    if (std::ranges::count(result.attempts, Status::Timeout, &AttemptResult::status) > 0)
      places.insert(result.test.id);
  }
  if (places.empty()) return;
  project.warn(
      fmt::format("a compiled program that is stopped by a signal has no counts, unless "
                  "its handler exits ({})",
                  first_and_count(places)));
}

}  // namespace tspec::coverage

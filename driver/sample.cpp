#include "driver/sample.hpp"

#include <fmt/core.h>

#include "base/strings.hpp"
#include "driver/project.hpp"
#include "driver/run/search_profile.hpp"
#include "driver/workspace.hpp"
#include "runtime/properties/choices.hpp"
#include "runtime/values/json.hpp"
#include "stdlib/modules.hpp"
#include "tools/selection/discovery.hpp"

namespace tspec {
namespace {

namespace fs = std::filesystem;

// The real disk, with a suite added that draws the expression.
class SampleDisk : public Disk {
 public:
  SampleDisk(fs::path path, const std::string& expression) : path_(std::move(path)) {
    for (const StandardModule& module : standard_modules()) {
      if (contains(expression, std::string(module.name) + "."))
        text_ += fmt::format("USE {}\n", module.name);
    }
    text_ += fmt::format("PROPERTY sample\nFORALL sample = {}\nASSERT true\n",
                         replace_all(expression, "\n", "\n "));
  }

  std::string read(const fs::path& path) const override {
    return path == path_ ? text_ : real_disk().read(path);
  }
  bool has_file(const fs::path& path) const override { return real_disk().has_file(path); }
  fs::path identity(const fs::path& path) const override { return real_disk().identity(path); }

 private:
  fs::path path_;
  std::string text_;
};

}  // namespace

std::optional<SampleFailure> draw_samples(const SampleRequest& request, Notices& notices,
                                          const std::function<bool(const std::string&)>& take) {
  constexpr std::size_t kMostRejections = 10'000;
  CheckRequest files = request_in_working_folder(request.inputs);
  if (const auto project = find_project(files.working_folder)) {
    files.root = *project;
    files.project_file = *project / kProjectFile;
  }
  files.suites = {files.working_folder / "<sample>"};
  for (const std::string& path : request.inputs.paths) files.modules.push_back(fs::absolute(path));
  const SampleDisk disk(files.suites[0], request.expression);
  Workspace workspace(request.inputs, notices, Workspace::Warnings::Hide, std::move(files), disk);
  const Plan plan =
      workspace.compile(workspace.select(), request.count >= kExamplesWorthOptimising);

  const Formula& formula = *find_step<DrawStep>(all_steps(*plan.tests[0]->procedure))->generator;
  const std::uint64_t seed = request.seed ? *request.seed : random_seed();
  EvaluationContext outside;
  Arena arena;
  Choices choices;
  Evaluator evaluator(workspace.world(), plan.code, *plan.tests[0], outside, arena);
  evaluator.choices = &choices;
  evaluator.start_examples();
  for (std::uint64_t index = 0, made = 0, rejected = 0; made < request.count; ++index) {
    evaluator.next_example();
    choices.start_random(mix(seed, index));
    try {
      const Slot value = value_to_json(evaluator, evaluator.evaluate(formula), *formula.type);
      if (!take(dump_json_without_secrets(value))) break;
      ++made;
      rejected = 0;
    } catch (const EvaluationError& error) {
      if (dynamic_cast<const Rejection*>(&error) && ++rejected < kMostRejections) continue;
      return SampleFailure{error.span, error.what(),
                           fmt::format("cannot draw value {} of seed {}", made + 1, seed)};
    }
  }
  return std::nullopt;
}

}  // namespace tspec

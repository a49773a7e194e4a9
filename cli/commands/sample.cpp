// tspec sample
#include <fmt/core.h>

#include <algorithm>

#include "base/strings.hpp"
#include "base/visible.hpp"
#include "cli/project.hpp"
#include "cli/run/search_profile.hpp"
#include "cli/stream.hpp"
#include "cli/workspace.hpp"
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

const Formula& drawn_formula(const Test& test) {
  const auto& steps =
      (*std::ranges::find(test.procedure->steps, Op::search, &Step::op))->example->steps;
  return *(*std::ranges::find(steps, Op::draw, &Step::op))->formula;
}

}  // namespace

int sample_command(const Options& options) {
  constexpr std::size_t kMostRejections = 10'000;
  constexpr std::size_t kBatchBytes = 1 << 16;
  CheckRequest request = request_in_working_folder(options);
  if (const auto project = find_project(request.working_folder)) {
    request.root = *project;
    request.project_file = *project / kProjectFile;
  }
  request.suites = {request.working_folder / "<sample>"};
  for (const std::string& path : options.paths) request.modules.push_back(fs::absolute(path));
  const SampleDisk disk(request.suites[0], options.subject);
  Workspace workspace(options, Workspace::Warnings::Hide, std::move(request), disk);
  const Plan plan =
      workspace.compile(workspace.select(), options.count >= kExamplesWorthOptimising);

  const Formula& formula = drawn_formula(*plan.tests[0]);
  const std::uint64_t seed = options.seed ? *options.seed : random_seed();
  Situation outside;
  Arena arena;
  Choices choices;
  Evaluator evaluator(workspace.world(), plan.code, *plan.tests[0], outside, arena);
  evaluator.choices = &choices;
  evaluator.start_examples();
  OutputStream& out = standard_output();
  std::string lines;
  for (std::uint64_t index = 0, made = 0, rejected = 0; made < options.count && out.failure() == 0;
       ++index) {
    evaluator.next_example();
    choices.start_random(mix(seed, index));
    try {
      const Slot value = value_to_json(evaluator, evaluator.evaluate(formula), *formula.type);
      lines += without_ci_markers(dump_json_without_secrets(value), "\\u0023") + "\n";
      ++made;
      rejected = 0;
    } catch (const EvaluationError& error) {
      if (dynamic_cast<const Rejection*>(&error) && ++rejected < kMostRejections) continue;
      out.write(lines);
      standard_error().write(
          render_frame(error.span, error.what(), {}, standard_error().palette()));
      throw Refusal(fmt::format("cannot draw value {} of seed {}", made + 1, seed), kTestFailed);
    }
    if (lines.size() >= kBatchBytes) out.write(std::exchange(lines, {}));
  }
  out.write(lines);
  return kAllWell;
}

}  // namespace tspec

// Runs a property's examples, one after the other, each in an execution of its own.
#pragma once

#include <set>

#include "runtime/attempt/execution.hpp"
#include "runtime/properties/search.hpp"

namespace tspec {

class AttemptExamples : public Examples {
 public:
  AttemptExamples(Attempt& attempt, const SearchStep& search);
  AttemptExamples(const AttemptExamples&) = delete;
  ~AttemptExamples() override { attempt_.evaluator.choices = nullptr; }

  ExampleOutcome run(std::optional<std::size_t> pinned) override;
  bool run_many(Progress& progress, const std::function<void(Progress&)>& loop) override;
  bool may_run_side_by_side() const override;
  std::size_t usable_jobs() const override;
  void run_side_by_side(std::vector<Progress>& parts,
                        const std::function<void(Progress&)>& loop) override;
  bool is_cancelled() override;
  void restart_subjects() override;
  void count_labels(Progress& progress) override;
  FailureSignature failure_signature() override;
  std::optional<std::vector<std::string>> distinct_items() override;
  Finding rejection() override;
  Failure failure() override;

  // Non-fatal findings, from the first example that had any.
  std::vector<Finding> context;

  bool has_part_ended_badly = false;

  // Runs the example again, and gives its folder, which then stays. Empty if it has none.
  std::string keep_folder_of(const std::vector<Choice>& example);

  // Cleans up after the last example.
  void end_example();

 private:
  struct Example {
    explicit Example(Attempt& attempt) : execution(attempt, kServicesUp) {}

    ExampleState state;
    Execution execution;
  };

  bool run_part(Progress& part, const std::function<void(Progress&)>& loop);
  void describe_actions(Failure& failure, std::vector<std::string>& members);

  Attempt& attempt_;
  const SearchStep& search_;
  const ActStep* actions_;  // null unless it is stateful
  std::set<const op::Action*> passed_actions_;
  std::optional<Example> last_;
  bool can_call_in_place_;  // its only subjects are NATIVE, and need no sanitizer
  bool only_evaluates_;
  std::size_t older_commands_;
  unsigned runs_ = 0;
};

}  // namespace tspec

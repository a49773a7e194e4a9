// Applies history, annotations and policy to the tests of a run.
#pragma once

#include <optional>
#include <vector>

#include "cli/changes.hpp"
#include "cli/workspace.hpp"
#include "runtime/policy/novelty.hpp"
#include "runtime/policy/treatment.hpp"
#include "tools/history/history.hpp"

namespace tspec {

class RunPlanner {
 public:
  RunPlanner(const Options& options, const Workspace& workspace);

  // Narrows by what changed and by --last-failed, which need no compiled code. A change may affect
  // nothing; otherwise it throws Refusal if nothing is left.
  std::vector<const Test*> select();
  // Narrows by --flaky only, or with `drops_skipped` also by --flaky skip. Throws the same.
  void narrow_by_annotation(Plan& plan, bool drops_skipped = false) const;

  // After select(). Nothing unless the selection is by change.
  const std::optional<Reasons>& reasons() const { return reasons_; }
  Traits traits_of(const Test& test, const Plan& plan) const;
  // Nothing unless EARLY_FLAKE_DETECTION is on for this run.
  std::optional<KnownIds> known_ids();
  // In place of what the history and the policy would say.
  void know(std::optional<KnownIds> ids) { given_ids_ = std::move(ids); }
  std::vector<Treatment> treatments(const Plan& plan);
  // Empty if the history has nothing to say.
  std::vector<double> expected_seconds(const Plan& plan);
  void record(const RunResult& run);

 private:
  const std::optional<LatestById>& latest();

  const Options& options_;
  const Workspace& workspace_;
  History history_;
  std::optional<Reasons> reasons_;
  std::optional<std::optional<KnownIds>> given_ids_;
  std::optional<std::optional<LatestById>> latest_;
};

void warn_of_history(const std::string& problem);

}  // namespace tspec

// Applies history, annotations and policy to the tests of a run.
#pragma once

#include <optional>
#include <vector>

#include "driver/changes.hpp"
#include "driver/workspace.hpp"
#include "runtime/policy/novelty.hpp"
#include "runtime/policy/treatment.hpp"
#include "tools/history/history.hpp"

namespace tspec {

class RunPlanner {
 public:
  RunPlanner(const SelectionOptions& options, const Workspace& workspace, bool uses_history = true);

  // Narrows by what changed and by --last-failed, which need no compiled code. A change may affect
  // nothing; otherwise it throws Refusal if nothing is left.
  std::vector<const Test*> select();
  // Narrows by --flaky only, or with `drops_skipped` also by --flaky skip. Throws the same.
  void narrow_by_annotation(Plan& plan, bool drops_skipped = false) const;

  // After select(). Nothing unless the selection is by change.
  const std::optional<Reasons>& reasons() const { return reasons_; }
  // Nothing unless EARLY_FLAKE_DETECTION is on for this run.
  std::optional<KnownIds> known_ids();
  // In place of what the history and the policy would say.
  void know(std::optional<KnownIds> ids) { given_ids_ = std::move(ids); }
  std::vector<Treatment> treatments(const Plan& plan, bool fails_on_flaky, std::size_t runs);
  // Empty if the history has nothing to say.
  std::vector<double> expected_seconds(const Plan& plan);
  // Of a run that is not typical, only the failures are kept.
  void record(const RunResult& run, bool is_typical);

 private:
  const std::optional<LatestById>& latest();

  const SelectionOptions& options_;
  const Workspace& workspace_;
  bool uses_history_;
  History history_;
  std::optional<Reasons> reasons_;
  std::optional<std::optional<KnownIds>> given_ids_;
  std::optional<std::optional<LatestById>> latest_;
};

History open_history(const Workspace& workspace);

}  // namespace tspec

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

  // Selects tests by filter, changed files and --last-failed, none of which needs compiled code.
  // Throws UserError if no test is left, unless that is because a change affects none.
  std::vector<const Test*> select();
  // Narrows by --flaky only, or with `drops_skipped` also by --flaky skip. Throws the same.
  void narrow_by_annotation(Plan& plan, bool drops_skipped = false) const;

  // After select(). Nothing unless the selection is by change.
  const std::optional<Reasons>& reasons() const { return reasons_; }
  // Nothing unless EARLY_FLAKE_DETECTION is on for this run.
  std::optional<KnownIds> known_ids();
  // Overrides the result of known_ids().
  void know(std::optional<KnownIds> ids) { given_ids_ = std::move(ids); }
  std::vector<Treatment> treatments(const Plan& plan, bool fails_on_flaky, std::size_t runs);
  // Empty if the history has nothing to say.
  std::vector<double> expected_seconds(const Plan& plan);
  // Stores the run in the history. Unless `is_typical`, only its failures are noted.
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

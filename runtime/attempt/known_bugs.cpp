// XFAIL.
#include <algorithm>

#include "base/strings.hpp"
#include "runtime/attempt/steps.hpp"

namespace tspec::steps {

bool known_bug(Execution& execution, const KnownBugStep& step) {
  if (!step.condition || execution.evaluator().holds(*step.condition))
    execution.attempt.settings.known_bug = {execution.text(step.reason), step.span};
  return true;
}

void judge_known_bug(Execution& execution) {
  const auto& bug = execution.settings().known_bug;
  AttemptResult& result = execution.result;
  if (!bug) return;
  // An SLO is judged only at its last sample.
  if (execution.is_passing() &&
      execution.attempt.earlier_samples.size() + 1 == execution.settings().samples) {
    execution.fail(Status::Fail, {std::string(kUnexpectedPass),
                                  bug->span,
                                  "the test has passed",
                                  {{"fix", "if the bug is gone, remove this line"}}});
    return;
  }
  const auto is_of_check = [](const Finding& finding) {
    return is_among(finding.kind, {"check", "exit-code", "slo", "counterexample"});
  };
  if (result.status == Status::Fail && !execution.attempt.lacks_program &&
      std::ranges::all_of(result.findings, is_of_check)) {
    result.findings.push_back({std::string(kKnownBug), bug->span, bug->reason});
  } else if (is_failure(result.status)) {
    result.findings.back().notes.push_back(
        {"note", "XFAIL expects a check to fail, and does not cover this"});
  }
}

}  // namespace tspec::steps

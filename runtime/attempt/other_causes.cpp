#include "runtime/attempt/other_causes.hpp"

#include <algorithm>
#include <filesystem>

#include "base/strings.hpp"
#include "base/visible.hpp"
#include "runtime/attempt/steps.hpp"
#include "runtime/plan/operations.hpp"
#include "runtime/shell/missing_files.hpp"

namespace tspec {
namespace {

// An interpreter's complaint satisfies a check that something is absent, or that a stream is empty.
bool expects_output(const Step* step) {
  if (const auto* snapshot = as<ExpectOutputStep>(*step)) return !snapshot->text.outline().empty();
  if (is<ExpectTrueStep>(step))
    return (needs_of(*step) & kNeedsOutput) != 0 &&
           (!steps::has_negation(*step) || contains(step->span.text(), " and "));
  return is<ExpectMatchStep, ExpectLinesStep, ExpectFileStep, ExpectJsonStep, ExpectLikeStep,
            ExpectUnorderedStep>(step) ||
         is_dialogue_check(step);
}

// Of the checks of the command that `check` judges.
bool any_expects_output(const Procedure& procedure, const Step& check) {
  const std::vector<const Step*> steps = all_steps(procedure);
  const auto own = std::ranges::find(steps, &check);
  return std::any_of(std::find_if(std::reverse_iterator(own), steps.rend(), starts_command).base(),
                     std::find_if(own, steps.end(), starts_command), expects_output);
}

}  // namespace

std::optional<Finding> find_other_cause(Execution& execution, const Step& check,
                                        const FinishedCommand& ended) {
  if (ended.exit.code == 0 || !ended.exit.is_orderly() ||
      any_expects_output(*execution.test().procedure, check))
    return std::nullopt;
  const auto finding = [&](std::string message, std::string fix) {
    return Finding{"exit-code", ended.span, std::move(message), {{"fix", std::move(fix)}}};
  };
  if (const auto line = bash::complaint_about_loading(ended.outcome.output)) {
    return finding("the program failed to load: " + visible_line(*line),
                   "if that is the failure that you mean, EXPECT its message");
  }
  if (const auto line = bash::notice_of_fault(ended.outcome.output)) {
    return finding("a program crashed or is missing: " + visible_line(*line),
                   "if that is the failure that you mean, EXPECT its message");
  }
  const auto& failure = ended.exit.failure;
  if (!failure || failure->status != 1) return std::nullopt;
  const std::string_view script = ended.command->script;
  const std::string program =
      std::filesystem::path(bash::program_among(split(failure->command, " "))).filename();
  if (failure->stage > 1 && program.ends_with("grep") &&
      (contains(script, "2>&1 |") || contains(script, "2>&1|") || contains(script, "|&"))) {
    return finding("it was grep that failed, by finding nothing, and the program did not",
                   "leave grep out, and write EXPECT or EXPECT_NONE");
  }
  if (failure->stage == 1 && program == "cat") {
    return finding("it was cat that failed, and the program that reads from it did not",
                   "correct the file's name; if this failure is meant, EXPECT its message");
  }
  return std::nullopt;
}

}  // namespace tspec

// Checks of a command's output: patterns, lines and assertions.
#include "runtime/attempt/output_checks.hpp"

#include <algorithm>

#include "grammar/strings.hpp"
#include "grammar/visible.hpp"
#include "runtime/attempt/steps.hpp"
#include "runtime/plan/check_options.hpp"
#include "runtime/values/show.hpp"

namespace tspec::steps {
namespace {

std::vector<Note> operands_of(Evaluator& evaluator) {
  constexpr std::size_t kMostShown = 12;
  std::vector<Note> notes;
  // Outermost first, as the claim is read.
  for (auto seen = evaluator.observations.rbegin(); seen != evaluator.observations.rend(); ++seen) {
    std::string line = clipped(replace_all(seen->source, "\n", " "), 80) + " = " +
                       show_quoted(evaluator, seen->value, *seen->type, 300);
    if (std::ranges::count(notes, line, &Note::text) == 0)
      notes.push_back({"where", std::move(line)});
    if (notes.size() == kMostShown) break;
  }
  return notes;
}

}  // namespace

Output output_of(const Attempt& attempt, const Step& check) {
  const Outcome& outcome = attempt.finished->outcome;
  const Stream stream = CheckOptions::of(check).stream;
  if (stream == Stream::Both) return {"the output", outcome.output};
  return stream == Stream::Out ? Output{"stdout", outcome.out} : Output{"stderr", outcome.err};
}

Finding finding_of(const Step& check, Mismatch mismatch) {
  return {"check", check.span, std::move(mismatch.message), std::move(mismatch.notes),
          std::move(mismatch.diff)};
}

bool judge(Attempt& attempt, const Step& check, Verdict verdict) {
  return !verdict || attempt.fail(Status::Fail, finding_of(check, std::move(*verdict)));
}

bool expect_match(Attempt& attempt, const Step& step) {
  const Regex regex = attempt.regex(step);
  const Output output = output_of(attempt, step);
  const auto match = regex.search(output.text);
  if (!match) {
    return judge(
        attempt, step,
        tspec::expect_match(output, regex, attempt.evaluator.render_plain(step.arguments[0])));
  }
  for (const NamedGroup& group : regex.named_groups()) {
    const auto& range = match->groups[group.number];
    attempt.captures[group.name] = range ? range->in(output.text) : "";
    attempt.evaluator.forget(kFirstResult);
  }
  return true;
}

bool expect_no_match(Attempt& attempt, const Step& step) {
  const Regex regex = attempt.regex(step);
  if (!CheckOptions::of(step).forbids_text)
    return judge(attempt, step, tspec::expect_no_match(output_of(attempt, step), regex));
  const std::string literal = attempt.evaluator.render_plain(step.arguments[0]);
  return judge(attempt, step, expect_no_match_or_text(output_of(attempt, step), regex, literal));
}

bool expect_lines(Attempt& attempt, const Step& step) {
  return judge(attempt, step, tspec::expect_lines(output_of(attempt, step), attempt.text(step)));
}

bool expect_no_lines(Attempt& attempt, const Step& step) {
  return judge(attempt, step, tspec::expect_no_lines(output_of(attempt, step), attempt.text(step)));
}

bool expect_true(Attempt& attempt, const Step& step) {
  Evaluator& evaluator = attempt.evaluator;
  evaluator.observations.clear();
  if (evaluator.holds(*step.formula)) return true;
  return attempt.fail(Status::Fail, {"check", step.span, "this is false", operands_of(evaluator)});
}

}  // namespace tspec::steps

// Checks of a command's output: patterns, lines and assertions.
#include "runtime/attempt/output_checks.hpp"

#include <algorithm>

#include "base/strings.hpp"
#include "base/visible.hpp"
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

std::string lines_of(Attempt& attempt, const Step& step) {
  std::string lines = attempt.text(step);
  if (!trim(lines).empty()) return lines;
  throw EvaluationError(step.arguments[0].outline() + " is empty, so there is no line to look for");
}

}  // namespace

Output output_of(const Attempt& attempt, const Step& check) {
  const CommandResult& outcome = attempt.finished->outcome;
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
  const std::string literal = attempt.evaluator.render_plain(step.arguments[0]);
  const bool forbids_text = CheckOptions::of(step).forbids_text;
  return judge(attempt, step, expect_absent(output_of(attempt, step), literal, [&](Output output) {
                 return forbids_text ? expect_no_match_or_text(output, regex, literal)
                                     : tspec::expect_no_match(output, regex);
               }));
}

bool expect_lines(Attempt& attempt, const Step& step) {
  return judge(attempt, step,
               tspec::expect_lines(output_of(attempt, step), lines_of(attempt, step)));
}

bool expect_no_lines(Attempt& attempt, const Step& step) {
  const std::string lines = lines_of(attempt, step);
  return judge(attempt, step, expect_absent(output_of(attempt, step), lines, [&](Output output) {
                 return tspec::expect_no_lines(output, lines);
               }));
}

bool expect_true(Attempt& attempt, const Step& step) {
  Evaluator& evaluator = attempt.evaluator;
  evaluator.observations.clear();
  if (evaluator.holds(*step.formula)) return true;
  return attempt.fail(Status::Fail, {"check", step.span, "this is false", operands_of(evaluator)});
}

}  // namespace tspec::steps

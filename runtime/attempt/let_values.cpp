// Tells whether a command has changed the value of a LET that stands above it.
#include <fmt/core.h>

#include "base/visible.hpp"
#include "runtime/attempt/steps.hpp"
#include "runtime/values/show.hpp"

namespace tspec::steps {
namespace {

constexpr std::size_t kShownBytes = 200;

// Nothing if it has no value now, as for a file that is yet to be made.
std::optional<std::string> value_now(Execution& execution, const Formula& let) try {
  Evaluator& evaluator = execution.evaluator();
  if (execution.commands.running) evaluator.forget();
  const Slot value = evaluator.remembered(let);
  evaluator.restart_limits();
  return show_quoted(evaluator, value, *let.type);
} catch (const AlreadyReported&) {
  throw;
} catch (const EvaluationError&) {
  return std::nullopt;
}

}  // namespace

bool note_let(Execution& execution, const NoteLetStep& step) {
  const char* key = step.span.text().data();
  if (step.is_first) execution.noted_lets.erase(key);
  if (execution.noted_lets.contains(key)) return true;
  if (auto value = value_now(execution, *step.let.value))
    execution.noted_lets[key] = std::move(*value);
  return true;
}

bool confirm_let(Execution& execution, const ConfirmLetStep& step) {
  const auto earlier = execution.noted_lets.find(step.span.text().data());
  if (earlier == execution.noted_lets.end()) return true;
  const std::optional<std::string> value = value_now(execution, *step.value);
  if (value == earlier->second) return true;
  return execution.fail(
      Status::Error,
      {"evaluation",
       step.span,
       fmt::format("`{}` has changed since this line, so it is unclear which value is meant",
                   step.name),
       {{"at first", clipped(earlier->second, kShownBytes)},
        {"at its use", value ? clipped(*value, kShownBytes) : "no value"},
        {"for the later one", "move the LET below the command, or its expression into the check"},
        {"for the earlier one", std::string(kHowToKeepValue)}}});
}

}  // namespace tspec::steps

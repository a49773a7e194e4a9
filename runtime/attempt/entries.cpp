// The way into generated code for a test, and from there back to the steps.
#include <algorithm>
#include <array>
#include <exception>

#include "base/log.hpp"
#include "runtime/attempt/steps.hpp"
#include "runtime/properties/choices.hpp"

namespace tspec {
namespace {

const Logger logger("runtime.attempt");

Stage earliest_stage(Op op) {
  if (phase_of(op) >= Phase::Stop) return kEnding;
  if (phase_of(op) <= Phase::Prepare) return kStarted;
  return op < Op::input ? kServicesUp : kBeforeReady;
}

Finding explain(const Step& step, const EvaluationError& error) {
  const Span span = error.span.file ? error.span : step.span;
  Finding finding{"evaluation", span, error.what()};
  const bool is_within =
      span.file == step.span.file && span.begin >= step.span.begin && span.end <= step.span.end;
  if (step.span.file && !is_within) finding.notes.push_back({"used at", step.span.location()});
  return finding;
}

// Allocation counts these once for a shard, and not as part of whichever test came first.
template <bool (*Function)(Attempt&, const Step&)>
bool run_step(Attempt& attempt, const Step& step) {
  if (step.op != Op::build && step.op != Op::need) return Function(attempt, step);
  const Clock::time_point start = Clock::now();
  const bool goes_on = Function(attempt, step);
  const std::string name =
      step.service ? "SERVICE " + step.service->name : std::string(step.span.text());
  attempt.result.shared_seconds[name] +=
      std::chrono::duration<double>(Clock::now() - start).count();
  return goes_on;
}

// Generated code has no unwind tables, so no exception may pass this.
template <bool (*Function)(Attempt&, const Step&)>
bool entry(Attempt* attempt, const Step* step) {
  logger.debug("{}: {}", attempt->test.identity.id, name_of(step->op));
  attempt->place.lifeline.beat();
  attempt->stage = std::max(attempt->stage, earliest_stage(step->op));
  const Span span = step->span.file ? step->span : attempt->test.identity.span;
  try {
    return run_step<Function>(*attempt, *step);
  } catch (const AlreadyReported&) {
    return false;
  } catch (const Rejection& rejection) {
    return attempt->reject(*step, rejection.what());
  } catch (const EvaluationError& error) {
    // A capture that is missing because its EXPECT failed is no news.
    const bool is_sequel = !attempt->is_passing() && phase_of(step->op) == Phase::Check &&
                           (needs_of(*step) & kNeedsCapture);
    return !is_sequel && attempt->fail(Status::Error, explain(*step, error));
  } catch (const RegexGaveUp& error) {
    return attempt->fail(Status::Error, {"regex-limit", span, error.what()});
  } catch (const std::exception& error) {
    return attempt->fail(Status::Error, {"error", span, error.what()});
  }
}

constexpr auto kEntries = std::to_array<OperationEntry>({
#define OPERATION(name, phase) &entry<steps::name>,
#include "runtime/plan/operations.def"
#undef OPERATION
});

}  // namespace

std::span<const OperationEntry> operation_entries() { return kEntries; }

AttemptResult run_attempt(const Workplace& workplace, const Test& test) {
  const Procedure& procedure = *test.procedure;
  std::vector<Measurement> samples;
  std::vector<Update> updates;
  std::vector<Finding> unmended;
  double seconds = 0;
  std::map<std::string, double> shared_seconds;
  for (;;) {
    Attempt attempt(workplace, test, samples);
    workplace.code.procedures[procedure.id](&attempt, procedure.steps.data());
    AttemptResult result = attempt.conclude();
    samples.push_back(attempt.measured);
    seconds += result.seconds;
    for (const auto& [name, time] : result.shared_seconds) shared_seconds[name] += time;
    std::ranges::move(result.updates, std::back_inserter(updates));
    const bool is_sound = result.status == Status::Pass || result.awaits_update;
    for (const Finding& finding : result.findings) {
      const auto is_same = [&](const Finding& known) {
        return known.span.file == finding.span.file && known.span.begin == finding.span.begin;
      };
      if (result.awaits_update && std::ranges::none_of(unmended, is_same))
        unmended.push_back(finding);
    }
    if (is_sound && samples.size() < attempt.settings.samples) continue;
    // A last sample that matches its snapshot does not excuse an earlier one.
    if (is_sound && !unmended.empty()) {
      result.status = Status::Fail;
      result.awaits_update = true;
      result.findings = std::move(unmended);
    }
    if (!is_sound) std::erase_if(updates, [](const Update& update) { return !update.held; });
    result.seconds = seconds;
    result.shared_seconds = std::move(shared_seconds);
    result.updates = std::move(updates);
    return result;
  }
}

}  // namespace tspec

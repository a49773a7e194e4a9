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
  return latest_stage_of(op);
}

Finding explain(const Step& step, const EvaluationError& error) {
  const Span span = error.span.file ? error.span : step.span;
  Finding finding{"evaluation", span, error.what()};
  const bool is_within =
      span.file == step.span.file && span.begin >= step.span.begin && span.end <= step.span.end;
  if (step.span.file && !is_within) finding.notes.push_back({"used at", step.span.location()});
  return finding;
}

Span span_of(const Execution& execution, const Step& step) {
  return step.span.file ? step.span : execution.test().identity.span;
}

// Allocation counts these once for a shard, and not as part of whichever test came first.
std::string shared_name(const BuildStep& step) { return std::string(step.span.text()); }
std::string shared_name(const NeedStep& step) { return "SERVICE " + step.service->name; }

template <typename Typed, bool (*Function)(Execution&, const Typed&)>
bool perform(Execution& execution, const Step& step) {
  const auto& typed = static_cast<const Typed&>(step);
  if constexpr (requires { shared_name(typed); }) {
    const Clock::time_point start = Clock::now();
    const bool goes_on = Function(execution, typed);
    execution.result.shared_seconds[shared_name(typed)] +=
        std::chrono::duration<double>(Clock::now() - start).count();
    return goes_on;
  }
  return Function(execution, typed);
}

// Generated code has no unwind tables, so no exception may pass this.
bool guarded(Execution* execution, const Step* step, bool (*function)(Execution&, const Step&)) {
  logger.debug("{}: {}", execution->test().identity.id, name_of(step->op));
  execution->worker().signals.beat();
  execution->stage = std::max(execution->stage, earliest_stage(step->op));
  try {
    return function(*execution, *step);
  } catch (const AlreadyReported&) {
    return false;
  } catch (const Rejection& rejection) {
    return execution->reject(*step, rejection.what());
  } catch (const EvaluationError& error) {
    // A capture that is missing because its EXPECT failed is no news.
    const bool is_sequel = !execution->is_passing() && phase_of(step->op) == Phase::Check &&
                           (needs_of(*step) & kNeedsCapture);
    return !is_sequel && execution->fail(Status::Error, explain(*step, error));
  } catch (const RegexGaveUp& error) {
    return execution->fail(Status::Error,
                           {"regex-limit", span_of(*execution, *step), error.what()});
  } catch (const std::exception& error) {
    return execution->fail(Status::Error, {"error", span_of(*execution, *step), error.what()});
  }
}

constexpr auto kEntries = std::to_array<OperationEntry>({
#define SETTING(...) nullptr,
#define OPERATION(name, Type, ...)                               \
  +[](Execution* execution, const Step* step) {                  \
    return guarded(execution, step, perform<Type, steps::name>); \
  },
#include "runtime/plan/operations.def"
});

ExecutionResult run_once(const WorkerContext& context, const Test& test,
                         const std::vector<Measurement>& samples, bool may_be_observed = true) {
  ExecutionResult result;
  {
    Attempt attempt(context, test, samples);
    attempt.may_be_observed = may_be_observed;
    Execution execution(attempt, kStarted);
    const bool is_service = find_step<ServeStep>(test.procedure->steps) != nullptr;
    const bool is_observed_service = may_be_observed && is_service &&
                                     context.options.observed_services.contains(test.procedure->id);
    if (!is_observed_service || steps::observe(execution)) execution.run(*test.procedure);
    result = attempt.conclude(execution);
    if (context.options.cache && result.status != Status::Cached)
      context.options.cache->forget_states();
    // A service that came up has had its users, and what is not observed cannot be undone.
    if (!attempt.was_disturbed || !context.options.originals.empty() ||
        (is_service && result.has_run))
      return result;
  }
  Footprint footprint = std::move(result.footprint);
  if (footprint.doubt.reason.empty()) footprint.doubt = {"observing may have changed its verdict"};
  result = run_once(context, test, samples, false);
  result.footprint = std::move(footprint);
  return result;
}

}  // namespace

std::span<const OperationEntry> operation_entries() { return kEntries; }

AttemptResult run_attempt(const WorkerContext& context, const Test& test) {
  std::vector<Measurement> samples;
  std::vector<Update> updates;
  std::vector<Finding> unmended;
  double seconds = 0;
  std::map<std::string, double> shared_seconds;
  for (;;) {
    ExecutionResult result = run_once(context, test, samples);
    samples.push_back(result.measured);
    seconds += result.seconds;
    for (const auto& [name, time] : result.shared_seconds) shared_seconds[name] += time;
    std::ranges::move(result.updates, std::back_inserter(updates));
    const bool may_pass = result.status == Status::Pass || result.awaits_update;
    for (const Finding& finding : result.findings) {
      if (result.awaits_update &&
          std::ranges::count(unmended, finding.location, &Finding::location) == 0)
        unmended.push_back(finding);
    }
    if (may_pass && samples.size() < result.wanted_samples) continue;
    // A last sample that matches its snapshot does not excuse an earlier one.
    if (may_pass && !unmended.empty()) {
      result.status = Status::Fail;
      result.awaits_update = true;
      result.findings = std::move(unmended);
    }
    if (!may_pass) std::erase_if(updates, [](const Update& update) { return !update.held; });
    result.seconds = seconds;
    result.shared_seconds = std::move(shared_seconds);
    result.updates = std::move(updates);
    return result;
  }
}

}  // namespace tspec

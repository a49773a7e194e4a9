// What a test says about being unreliable: FLAKY, RETRY, exclusions from policy, lifecycle checks.

#include <algorithm>

#include "base/strings.hpp"
#include "compiler/lowering/lowering.hpp"
#include "compiler/lowering/options.hpp"

namespace tspec {
namespace {

using enum Keyword;

constexpr std::int64_t kDay = 86'400;
constexpr std::int64_t kNotice = 14 * kDay;

// A smaller number is likelier a year or a date without dashes; a larger one counts milliseconds.
std::optional<std::int64_t> read_moment(std::string_view text) {
  if (const auto days = parse_date(text); days > 0) return *days * kDay;
  const auto seconds = parse_int(text);
  return seconds >= 100'000'000 && seconds < 100'000'000'000 ? seconds : std::nullopt;
}

}  // namespace

// An exclusion is also spelled as a tag. Returns the directive that turns it on, or null.
const Directive* Lowering::find_exclusion(Keyword keyword, std::string_view tag) {
  const Directive* found = nullptr;
  for (const Layer* layer : layers_.all()) {
    if (!layer->has(keyword) && !layer->has(TAGS)) continue;
    for (const Directive* directive : layer->directives) {
      if (directive->is(keyword)) found = directive->is_off() ? nullptr : directive;
      if (directive->is(TAGS) && std::ranges::count(templates_.fixed_words(*directive), tag) > 0)
        found = directive;
    }
  }
  return found;
}

void Lowering::lower_reliability() {
  emit_text<RetryStep>(layers_.nearest(RETRY), TextForm::Retries);
  if (const Directive* exclusion = find_exclusion(NO_AUTO_RETRY, "no_auto_retry"))
    emit<NoAutoRetryStep>(exclusion);
  const Directive* prevention =
      find_exclusion(PREVENT_FAILURE_SUPPRESSION, "prevent_failure_suppression");
  if (prevention) emit<PreventSuppressionStep>(prevention);

  const Layer* layer = layers_.nearest_with(FLAKY, FLAKY);
  for (const Directive* flaky : layer ? Layers({}, *layer).each(FLAKY) : Directives{}) {
    if (flaky->is_off()) continue;
    if (prevention && layer == &layers_.own()) conflict(*flaky, *prevention, "keep one");
    const auto* step = make<FlakyStep>(flaky, [&](FlakyStep& made) { fill_flaky(made, *flaky); });
    if (!prevention &&
        (step->suites.empty() || std::ranges::count(step->suites, procedure_.suite) > 0))
      procedure_.steps.push_back(step);
  }
}

void Lowering::fill_flaky(op::Flaky& step, const Directive& directive) {
  const Expr* options = context_.parsed(directive, Form::Options);
  if (!options) return;
  std::set<std::string_view> given;
  for (const Expr& option : options->children) {
    const Expr& value = option.children[0];
    const bool is_first = given.insert(option.text).second;
    if (option.is(Expr::Kind::If)) {
      step.condition = &scope_.compile(value, kBool).formula;
    } else if (is_first && option.text == "reason") {
      step.reason = text_option(value);
      if (trim(unquoted(value)).empty()) given.erase(option.text);
    } else if (is_first && option.text == "suites") {
      step.suites = named_suites(value);
    } else if (is_first && option.text == "until") {
      step.until = read_until(value);
    } else {
      context_.refuse(directive, option.span,
                      "expected `until`, `reason` or `suites`, each at most once");
    }
  }
  if (given.contains("until") || given.contains("reason")) return;
  context_.refuse(directive, directive.span, "`FLAKY` needs `until` or `reason`");
}

std::optional<std::int64_t> Lowering::read_until(const Expr& value) {
  const auto until = read_moment(unquoted(value));
  if (!until) {
    context_.report(Code::BadArgument, value.span,
                    "this is neither a date nor a Unix time in seconds",
                    "write it like `until=2030-03-01`");
    return std::nullopt;
  }
  const std::int64_t left = *until - context_.request.now;
  if (left > 0 && left <= kNotice) {
    const std::int64_t days = (left + kDay - 1) / kDay;
    context_.report(Code::FlakyExpiring, value.span,
                    "within " + counted(days, "day") + ", this test's failures count again",
                    "mend the test and remove its FLAKY, or set a later date");
  }
  return until;
}

void Lowering::lower_lifecycle() {
  const Directive* lifted = layers_.flag(DISABLE_CHECKS);
  const Directive* tracking = layers_.nearest(TRACKING);
  if (tracking && tracking->text.value() == "on") tracking = nullptr;
  if (lifted && tracking)
    conflict(*lifted, *tracking, "keep one: `DISABLE_CHECKS off` and `TRACKING on` undo a default");
  if (lifted) {
    emit<DisableChecksStep>(lifted, [&](DisableChecksStep& step) {
      auto read = read_words_and_options(context_, *lifted, {"reason"});
      if (!read) return;
      require_check_names(context_, *lifted, read->words);
      step.reason = read->options["reason"];
      step.checks = std::move(read->words);
    });
  }
  if (!tracking) return;
  emit<StopTrackingStep>(tracking, [&](StopTrackingStep& /*step*/) {
    const auto read = read_words_and_options(context_, *tracking, {"reason"});
    if (!read || read->words == std::vector<std::string>{"off"}) return;
    context_.refuse(*tracking, tracking->text.span(), "expected `off` with a reason, or `on`");
  });
}

}  // namespace tspec

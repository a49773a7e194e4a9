// Reads the ALLOCATION block, TOGETHER and PARALLELISM into the program.
#include "compiler/lowering/project_settings.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/strings.hpp"
#include "compiler/lowering/layers.hpp"
#include "compiler/lowering/options.hpp"
#include "runtime/plan/allocation.hpp"

namespace tspec {
namespace {

using enum Keyword;

struct Threshold {
  std::string_view name;
  double Thresholds::* value;
  double least;
  double most;
  std::string_view only_for;
};

constexpr std::array<Threshold, 8> kThresholds = {{
    {"runs", &Thresholds::runs, 1, 1e6},
    {"median_gain", &Thresholds::median_gain, -1, 1},
    {"p75_gain", &Thresholds::p75_gain, -1, 1},
    {"p90", &Thresholds::p90, 0.1, 10},
    {"cohort", &Thresholds::cohort, 0.1, 10, "commits"},
    {"runner_time", &Thresholds::runner_time, 0.1, 10},
    {"success_loss", &Thresholds::success_loss, 0, 1, "live"},
    {"retry_rise", &Thresholds::retry_rise, 0, 1, "live"},
}};

void refuse(Context& context, const Directive& directive, std::string message,
            std::string fix = "") {
  context.report(Code::BadArgument, directive.text.span(), std::move(message),
                 fix.empty() ? directive.spec->advice() : std::move(fix));
}

void read_threshold(Context& context, const Directive& directive, std::string_view kind,
                    std::string_view option, Thresholds& thresholds) {
  std::vector<std::string_view> names;
  for (const Threshold& known : kThresholds) {
    if (known.only_for.empty() || known.only_for == kind) names.push_back(known.name);
  }
  const auto parts = split(option, "=");
  if (parts.size() != 2 || std::ranges::count(names, parts[0]) == 0) {
    return refuse(context, directive, fmt::format("`{}` sets no threshold of `{}`", option, kind),
                  "write NAME=NUMBER with one of " + join({names.begin(), names.end()}, ", "));
  }
  const Threshold& threshold = *std::ranges::find(kThresholds, parts[0], &Threshold::name);
  const auto value = parse_float(parts[1]);
  const bool is_count = threshold.name == "runs";
  const bool is_in_range = value >= threshold.least && value <= threshold.most;  // nan is not
  if (!is_in_range || (is_count && !parse_int(parts[1]))) {
    return refuse(context, directive,
                  fmt::format("`{}` takes a {}number from {} to {}", threshold.name,
                              is_count ? "whole " : "", threshold.least, threshold.most),
                  "a gain of 5% is 0.05, and a ratio of 5% more is 1.05");
  }
  thresholds.*threshold.value = *value;
}

void read_promotion(Context& context, const Layer& block, Allocation& allocation) {
  std::map<std::string, Span> seen;
  for (const Directive* directive : Layers({}, block).each(PROMOTE)) {
    const auto read = read_words_and_options(context, *directive, {});
    if (!read || read->words.empty()) continue;
    const std::string& kind = read->words[0];
    const auto thresholds = allocation.promotion.find(kind);
    if (thresholds == allocation.promotion.end()) {
      refuse(context, *directive, "expected `holdout`, `commits` or `live` first");
      continue;
    }
    for (const std::string& option : std::span(read->words).subspan(1)) {
      const std::string name = kind + " " + option.substr(0, option.find('='));
      if (const auto [first, is_new] = seen.emplace(name, directive->span); !is_new)
        context.diagnostics.add(defined_twice(name, directive->span, first->second));
      read_threshold(context, *directive, kind, option, thresholds->second);
    }
  }
}

}  // namespace

void read_allocation(Context& context, const Unit* project) {
  Allocation& allocation = *(context.program.allocation = std::make_shared<Allocation>());
  if (!project) return;
  const Layer& block = project->allocation;
  if (const Directive* strategy = block.find(STRATEGY)) {
    const std::string& word = strategy->text.value();
    if (word == "balanced") allocation.strategy = Strategy::Balanced;
    if (word != strategy_name(allocation.strategy)) {
      refuse(context, *strategy, "this is not a strategy",
             did_you_mean(word, {"legacy", "balanced"}, "write `legacy` or `balanced`"));
    }
  }
  if (const Directive* model = block.find(MODEL)) {
    allocation.model = model->text.value();
    if (allocation.model->starts_with('/') || contains(*allocation.model, "{{")) {
      refuse(context, *model, "a model must be the same file on every machine",
             "commit it, and write its plain path from the root");
    }
  }
  if (const Directive* target = block.find(TARGET)) {
    allocation.target = parse_duration(target->text.value());
    if (allocation.target <= std::chrono::nanoseconds(0))
      refuse(context, *target, "expected a time, such as 300s or 5m");
  }
  read_promotion(context, block, allocation);
}

void read_spread(Context& context, const Unit& suite, const Names& names) {
  const Layer no_test;
  const Layers layers(names.layers(), no_test);
  Spread spread{.is_together = layers.flag(TOGETHER) != nullptr};
  if (const Directive* cap = layers.nearest(PARALLELISM)) {
    const auto count = parse_int(cap->text.value());
    if (count < 1) return refuse(context, *cap, "expected a number of shards, 1 or more");
    spread.most_shards = *count;
  }
  if (!spread.is_together && !spread.most_shards) return;
  for (const Directive* axis : layers.each(MATRIX)) spread.axes.emplace(defined_name(*axis));
  context.program.allocation->suites[suite.source.get()] = std::move(spread);
}

}  // namespace tspec

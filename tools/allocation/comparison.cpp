#include "tools/allocation/comparison.hpp"

#include <fmt/core.h>

#include "base/strings.hpp"
#include "base/visible.hpp"
#include "tools/allocation/model.hpp"

namespace tspec::alloc {
namespace {

Figures figures_of(const std::vector<Trial>& trials, Timing Trial::* strategy) {
  if (trials.empty()) return {};
  const auto slowest = mapped(trials, [&](const Trial& one) { return (one.*strategy).slowest; });
  double runner = 0;
  for (const Trial& trial : trials) runner += (trial.*strategy).runner;
  return {{"median_seconds", quantile_of(slowest, 50)},
          {"p75_seconds", quantile_of(slowest, 75)},
          {"p90_seconds", quantile_of(slowest, 90)},
          {"runner_seconds", runner}};
}

Summary summarise(const std::vector<Trial>& trials) {
  return {trials.size(), figures_of(trials, &Trial::legacy), figures_of(trials, &Trial::balanced)};
}

std::string summary_text(const Summary& summary, std::string_view indent) {
  const auto line = [](const Figures& figures) {
    const auto field = [](auto& f) { return fmt::format("\"{}\": {:.6f}", f.first, f.second); };
    return "{" + join(figures, ", ", field) + "}";
  };
  return fmt::format("{0}\"runs\": {1},\n{0}\"legacy\": {2},\n{0}\"balanced\": {3}", indent,
                     summary.runs, line(summary.legacy), line(summary.balanced));
}

std::size_t read_count(const Json& value) {
  if (value.number() < 0 || value.number() > 1e15) value.refuse("a count");
  return static_cast<std::size_t>(value.number());
}

Summary read_summary(const Json& object) {
  const auto read = [](const Json& side) {
    Figures figures;
    for (const Json& figure : side.members()) {
      if (figure.number() < 0) figure.refuse("0 or more");
      figures[figure.name()] = figure.number();
    }
    return figures;
  };
  return {read_count(object["runs"]), read(object["legacy"]), read(object["balanced"])};
}

std::string row(std::string_view label, const Summary& summary, std::string_view name) {
  const auto legacy = summary.legacy.find(name);
  const auto balanced = summary.balanced.find(name);
  if (legacy == summary.legacy.end() || balanced == summary.balanced.end()) return "";
  const auto shown = [&](double value) {
    return name.ends_with("_rate") ? fmt::format("{:.1f}%", value * 100)
                                   : fmt::format("{:.2f} s", value);
  };
  return fmt::format("{:<34}{:>12}{:>12}\n", label, shown(legacy->second), shown(balanced->second));
}

}  // namespace

Comparison compare(std::string of, const std::vector<Trial>& trials) {
  Comparison comparison{std::move(of), summarise(trials)};
  std::map<std::string, std::vector<Trial>> cohorts;
  for (const Trial& trial : trials) {
    if (!trial.cohort.empty()) cohorts[trial.cohort].push_back(trial);
  }
  for (const auto& [name, members] : cohorts) comparison.cohorts[name] = summarise(members);
  return comparison;
}

std::string comparison_text(const Comparison& comparison) {
  const auto cohorts = mapped(comparison.cohorts, [](const auto& cohort) {
    return fmt::format("\n    {}: {{\n{}\n    }}", json_text(cohort.first),
                       summary_text(cohort.second, "      "));
  });
  return stored_head(kComparisonKind) +
         fmt::format(R"(  "of": {},
  "model": {},
{},
  "left_out": {},
  "mismatched": {},
  "cohorts": {{{}}}
}}
)",
                     json_text(comparison.of), json_text(comparison.model),
                     summary_text(comparison.whole, "  "), comparison.left_out,
                     comparison.mismatched, join(cohorts, ",") + (cohorts.empty() ? "" : "\n  "));
}

Comparison read_comparison(std::string_view text) {
  Comparison read;
  read_stored(text, kComparisonKind, [&](const Json& document) {
    read = {.of = document["of"].text(),
            .whole = read_summary(document),
            .left_out = read_count(document["left_out"]),
            .mismatched = read_count(document["mismatched"]),
            .model = document["model"].text_or("")};
    if (!Allocation().promotion.contains(read.of))
      document["of"].refuse("holdout, commits or live");
    for (const Json& cohort : document["cohorts"].members())
      read.cohorts[visible_line(cohort.name())] = read_summary(cohort);
  });
  return read;
}

std::string comparison_table(const Comparison& comparison) {
  const Summary& whole = comparison.whole;
  const std::string title =
      fmt::format("{}: {} timed, {} left out", comparison.of, whole.runs, comparison.left_out);
  std::string table = fmt::format("{:<34}{:>12}{:>12}\n", title, "legacy", "balanced");
  for (const auto& [label, name] : {std::pair("slowest shard, median", "median_seconds"),
                                    {"slowest shard, p75", "p75_seconds"},
                                    {"slowest shard, p90", "p90_seconds"},
                                    {"runner time", "runner_seconds"},
                                    {"queue time, median", "queue_median_seconds"},
                                    {"queue time, p90", "queue_p90_seconds"},
                                    {"clean successes", "clean_success_rate"},
                                    {"runs with a retry", "retry_rate"}})
    table += row(label, whole, name);
  for (const auto& [name, cohort] : comparison.cohorts)
    table += row(fmt::format("{} ({}), median", name, cohort.runs), cohort, "median_seconds");
  if (comparison.mismatched > 0)
    table += fmt::format("runs whose strategies ran different units: {}\n", comparison.mismatched);
  return table;
}

}  // namespace tspec::alloc

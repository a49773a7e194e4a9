// What the allocation's readers take must be fit to use, and to write and read again.
#include "fuzz/harness.hpp"
#include "fuzz/readers.hpp"
#include "tools/allocation/ingest.hpp"
#include "tools/allocation/replay.hpp"

namespace tspec::fuzz {
namespace {

using namespace alloc;

// False if it refused the data, which it may do in this way only.
bool survives(const std::function<void()>& work) {
  try {
    work();
    return true;
  } catch (const BadData&) {
    return false;
  }
}

Observations ingest(std::string_view input) {
  Ingester ingester({});
  for (const std::string_view text : split(input, "\f")) ingester.add(text, "/folder", 1000 * kDay);
  return ingester.finish();
}

void use(const Model& model) {
  Workload workload{.items = {{"never.seen[a=1]"}}};
  for (const auto& unit : model.units) {
    if (unit.first != workload.items[0].id) workload.items.push_back({unit.first});
  }
  const Costs costs = Estimator(model).costs_of(workload);
  require_partition(workload, Planner(workload, costs).plan(Strategy::Balanced, 3));
  const std::string text = model_text(model);
  require(survives([&] { require(read_model(text).units == model.units, "a model stays", text); }),
          "a model can be read back", text);
}

void use(const Comparison& comparison) {
  const std::string table = comparison_table(comparison);
  require(table == visible(table), "a comparison is safe on a terminal", table);
  judge(comparison, {});
}

void use(const Observations& observations) {
  const std::string text = observations_text(observations);
  require(survives([&] { require(ingest(text).size() <= observations.size(), "none is added"); }),
          "observations can be read back", text);
  survives([&] {
    const Model model = fit(observations, {.holdout = observations.size() % 2 == 0 ? 0 : kDay});
    use(model);
    holdout_of(observations, model).average();
  });
  survives([&] {
    const Comparison comparison = compare_live(observations);
    use(comparison);
    const std::string written = comparison_text(comparison);
    require(survives([&] { read_comparison(written); }), "a comparison can be read back", written);
  });
}

}  // namespace

void read_for_allocation(std::string_view input) {
  if (Observations all; survives([&] { all = ingest(input); })) use(all);
  if (Model model; survives([&] { model = read_model(input); })) use(model);
  if (Comparison comparison; survives([&] { comparison = read_comparison(input); }))
    use(comparison);
}

}  // namespace tspec::fuzz

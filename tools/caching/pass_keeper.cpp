#include "tools/caching/pass_keeper.hpp"

#include <algorithm>
#include <unordered_map>

#include "runtime/plan/operations.hpp"
#include "tools/caching/cache_file.hpp"

namespace tspec {
namespace {

using SeenInput = std::pair<Input, std::string>;

Doubt doubt_about(const Test& test, const Footprint& footprint) {
  if (!footprint.doubt.reason.empty()) return footprint.doubt;
  if (!footprint.writes.empty())
    return {"it wrote outside its own folders", *footprint.writes.begin()};
  if (find_step<InputsStep>(test.procedure->steps)) return {};
  for (const std::string& peer : footprint.peers) {
    if (!footprint.servers.contains(peer))
      return {"it talked to something that tspec did not start, and has no INPUTS", peer};
  }
  return {};
}

// Adds passes to the stored ones, and looks at each input only once.
class Additions {
 public:
  Additions(const std::string& root, StoredPasses& stored) : root_(root), stored_(stored) {
    for (std::uint32_t i = 0; i < stored.inputs.size(); ++i) indices_[stored.inputs[i]] = i;
  }

  // Gives an input that is no longer as the test saw it, if there is one.
  const Input* add(const std::string& id, StoredPass pass,
                   const std::vector<const SeenInput*>& inputs) {
    for (const SeenInput* seen : inputs) {
      const auto [known, is_new] = checked_.try_emplace(seen);
      if (is_new) known->second = index_of(*seen);
      if (!known->second) return &seen->first;
      pass.inputs.push_back(*known->second);
    }
    std::vector<StoredPass>& passes = stored_.by_test[key_of_test(id)];
    passes.insert(passes.begin(), std::move(pass));
    return nullptr;
  }

 private:
  std::optional<std::uint32_t> index_of(const SeenInput& seen) try {
    const auto& [input, state] = seen;
    if (input.kind != Input::Kind::Fingerprint && state_of_input(root_, input) != state)
      return std::nullopt;
    DigestedInput digested{input, digest_of_input(root_, input, state, stored_.digests)};
    const auto [entry, is_new] = indices_.try_emplace(digested, stored_.inputs.size());
    if (is_new) stored_.inputs.push_back(std::move(digested));
    return entry->second;
  } catch (const std::runtime_error&) {
    return std::nullopt;
  }

  const std::string& root_;
  StoredPasses& stored_;
  std::map<DigestedInput, std::uint32_t> indices_;
  std::unordered_map<const SeenInput*, std::optional<std::uint32_t>> checked_;
};

bool has_failed_once(const TestResult& result) {
  return std::ranges::any_of(result.attempts, is_failure, &AttemptResult::status);
}

}  // namespace

PassKeeper::Compact PassKeeper::compact(Footprint footprint) {
  Compact made;
  for (const auto& [input, state] : footprint.inputs)
    made.inputs.push_back(&*inputs_.emplace(input, state).first);
  footprint.inputs.clear();
  made.rest = std::move(footprint);
  return made;
}

void PassKeeper::take(const Test& test, Footprint footprint) {
  tests_[&test] = compact(std::move(footprint));
}

void PassKeeper::take(const Procedure& service, Footprint footprint) {
  services_[&service] = compact(std::move(footprint));
}

PassKeeper::Compact PassKeeper::with_services(const Test& test) const {
  Compact all = tests_.at(&test);
  for (const Procedure* service : services_needed_by({test.procedure})) {
    const auto found = services_.find(service);
    if (found == services_.end()) return {{.doubt = {"a service was not observed", service->name}}};
    const auto& [rest, inputs] = found->second;
    all.inputs.insert(all.inputs.end(), inputs.begin(), inputs.end());
    all.rest.writes.insert(rest.writes.begin(), rest.writes.end());
    all.rest.servers.insert(rest.servers.begin(), rest.servers.end());
    all.rest.peers.insert(rest.peers.begin(), rest.peers.end());
    if (all.rest.doubt.reason.empty()) all.rest.doubt = rest.doubt;
  }
  return all;
}

std::vector<UnkeptPass> PassKeeper::store(const Plan& plan, const RunResult& run) const {
  const std::string& root = plan.world->root;
  std::vector<UnkeptPass> unkept;
  std::vector<std::size_t> keepable;
  // A service that has failed may have spoilt the tests that used it.
  for (std::size_t i = 0; i < run.tests.size() && !run.tests.back().test.is_service; ++i) {
    const TestResult& result = run.tests[i];
    if (result.status != Status::Pass || !tests_.contains(plan.tests[i])) continue;
    Doubt doubt = doubt_about(*plan.tests[i], with_services(*plan.tests[i]).rest);
    doubt.reason.empty() ? keepable.push_back(i)
                         : unkept.push_back({result.test.id, std::move(doubt)});
  }
  const bool must_drop = std::ranges::any_of(run.tests, has_failed_once) && has_stored_passes(root);
  if (keepable.empty() && !must_drop) return unkept;
  change_passes(root, [&](StoredPasses& stored) {
    for (const TestResult& result : run.tests) {
      if (has_failed_once(result)) stored.by_test.erase(key_of_test(result.test.id));
    }
    Additions additions(root, stored);
    for (const std::size_t i : keepable) {
      const TestResult& result = run.tests[i];
      const Input* changed =
          additions.add(result.test.id, {result.attempts.back().definition, run.started_at},
                        with_services(*plan.tests[i]).inputs);
      if (changed)
        unkept.push_back(
            {result.test.id, {"an input changed meanwhile", describe_change(*changed)}});
    }
  });
  return unkept;
}

}  // namespace tspec

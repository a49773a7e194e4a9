#include "driver/run/search_profile.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <random>

#include "base/strings.hpp"
#include "base/variables.hpp"
#include "runtime/properties/store.hpp"

namespace tspec {

std::uint64_t random_seed() { return std::random_device()(); }

bool is_property(const Test& test) {
  return find_step<SearchStep>(test.procedure->steps) != nullptr;
}

bool is_worth_optimising(const std::vector<const Test*>& tests, const SearchProfile& profile) {
  return !profile.replay && std::ranges::any_of(tests, [&](const Test* test) {
    const auto* own = find_step<ExamplesStep>(test->procedure->steps);
    const std::uint64_t count =
        own ? parse_int(own->amount.outline()).value_or(0) : profile.examples;
    return count >= kExamplesWorthOptimising && is_property(*test);
  });
}

SearchProfile search_profile(const ProfileOptions& options, const Workspace& workspace,
                             const std::vector<const Test*>& tests) {
  const std::string chosen = own_variable("TSPEC_PROFILE");
  const std::string name = options.name.value_or(chosen.empty() ? "dev" : chosen);
  const auto& profiles = workspace.profiles();
  if (!profiles.contains(name)) {
    const auto names = mapped(profiles, [](const auto& entry) { return entry.first; });
    throw UserError(fmt::format("there is no profile `{}`; there are {}", name, join(names, ", ")));
  }
  const Profile& profile = profiles.at(name);
  const auto seed = options.seed ? options.seed : profile.seed;
  SearchProfile search{
      .name = name, .seed = seed ? *seed : random_seed(), .examples = profile.examples};
  if (!options.replay) return search;
  search.replay = decode_choices(*options.replay);
  if (!search.replay)
    throw UserError("--replay takes the word that a failed property printed, such as v1.3.0.1");
  if (tests.size() != 1 || !is_property(*tests[0]))
    throw UserError("--replay is for one property; name it with --id");
  return search;
}

}  // namespace tspec

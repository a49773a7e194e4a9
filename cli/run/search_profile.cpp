#include "cli/run/search_profile.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <random>

#include "base/strings.hpp"
#include "cli/rerun_command.hpp"
#include "runtime/properties/store.hpp"

namespace tspec {

std::uint64_t random_seed() { return std::random_device()(); }

bool is_property(const Test& test) {
  return std::ranges::count(test.procedure->steps, Op::search, &Step::op) > 0;
}

bool is_worth_optimising(const std::vector<const Test*>& tests, const SearchProfile& profile) {
  return !profile.replay && std::ranges::any_of(tests, [&](const Test* test) {
    const auto& steps = test->procedure->steps;
    const auto own = std::ranges::find(steps, Op::examples, &Step::op);
    const std::uint64_t count = own == steps.end()
                                    ? profile.examples
                                    : parse_int((*own)->arguments[0].outline()).value_or(0);
    return count >= kExamplesWorthOptimising && is_property(*test);
  });
}

SearchProfile search_profile(const Options& options, const Workspace& workspace,
                             const std::vector<const Test*>& tests) {
  const char* from_environment = std::getenv("TSPEC_PROFILE");
  const std::string name =
      options.profile.value_or(from_environment && *from_environment ? from_environment : "dev");
  const auto& profiles = workspace.profiles();
  if (!profiles.contains(name)) {
    std::vector<std::string> names;
    names.reserve(profiles.size());
    for (const auto& entry : profiles) names.push_back(entry.first);
    throw Refusal(fmt::format("there is no profile `{}`; there are {}", name, join(names, ", ")));
  }
  const Profile& profile = profiles.at(name);
  const auto seed = options.seed ? options.seed : options.fuzz_time ? std::nullopt : profile.seed;
  SearchProfile search{
      .name = name, .seed = seed ? *seed : random_seed(), .examples = profile.examples};
  search.again = [&options](const TestIdentity& test, const std::string& more) {
    return rerun_command(options, test, more);
  };
  if (!options.replay) return search;
  search.replay = decode_choices(*options.replay);
  if (!search.replay)
    throw Refusal("--replay takes the word that a failed property printed, such as v1.3.0.1");
  if (tests.size() != 1 || !is_property(*tests[0]))
    throw Refusal("--replay is for one property; name it with --id");
  return search;
}

}  // namespace tspec

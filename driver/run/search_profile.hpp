// How this run tries its properties: --profile, --seed and --replay.
#pragma once

#include "driver/workspace.hpp"
#include "runtime/attempt/worker_context.hpp"

namespace tspec {

// From this many examples on, optimising the generated code takes less time than it saves.
inline constexpr std::uint64_t kExamplesWorthOptimising = 100'000;

// Throws UserError.
SearchProfile search_profile(const ProfileOptions& options, const Workspace& workspace,
                             const std::vector<const Test*>& tests);

bool is_property(const Test& test);
// Whether any of them is going to run very many examples.
bool is_worth_optimising(const std::vector<const Test*>& tests, const SearchProfile& profile);

std::uint64_t random_seed();

}  // namespace tspec

// What a run does before and after its tests so that passes can be reused.
#pragma once

#include "driver/workspace.hpp"
#include "runtime/scheduling/executor.hpp"
#include "tools/caching/pass_keeper.hpp"

namespace tspec {

// Resolves each IMAGE. Throws UserError.
void pin_images(const Plan& plan, AttemptOptions& attempt);

bool is_cacheable(const Test* test);
// Turns observing on for the tests with CACHE and their services, or says why that cannot be done.
bool start_observing(const Workspace& workspace, const Plan& plan, AttemptOptions& attempt,
                     std::string_view consequence);
// Tests that must be repeated, as with --repeat, are not cached.
void open_cache(const Workspace& workspace, const Plan& plan, RunOptions& run_options);
void remember_passes(const Workspace& workspace, const Plan& plan, const RunResult& run,
                     const PassKeeper& keeper);
// The files that the stored passes of these tests have used.
std::set<std::filesystem::path> inputs_of_passes(const Plan& plan);

// For each test with CACHE, why it would run now, or nothing. No BUILD or FINGERPRINT is run.
std::map<const Test*, std::optional<std::string>> reasons_to_run(const Workspace& workspace,
                                                                 const Plan& plan);

}  // namespace tspec

// The groups of options that several commands have.
#pragma once

#include <utility>
#include "cli/subcommand.hpp"
#include "driver/options.hpp"

namespace tspec {

// --use and --set.
void add_definitions(Subcommand& command, InputOptions& inputs);
// Those, and paths.
void add_inputs(Subcommand& command, InputOptions& inputs);
// Those, and the filters.
void add_filters(Subcommand& command, InputOptions& inputs, Selection& filter);
// --changed and its kin, --last-failed and --flaky.
void add_narrowing(Subcommand& command, InputOptions& inputs, SelectionOptions& selection);
void add_shard(Subcommand& command, ShardOptions& shard, SelectionOptions& selection);
void add_reports(Subcommand& command, ReportPaths& reports);

// For a command that is about to end, in which freeing a large workspace would take a fifth of the
// time.
template <typename Thing, typename... Arguments>
Thing& until_exit(Arguments&&... arguments) {
  static Thing* kept = nullptr;
  delete std::exchange(kept, nullptr);
  kept = new Thing(std::forward<Arguments>(arguments)...);
  return *kept;
}

inline constexpr const char* kShadowWithoutShard =
    "--shadow is for a run in shards; add --shard I/N";

}  // namespace tspec

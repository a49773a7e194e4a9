// The groups of options that several commands have.
#pragma once

#include <utility>
#include "cli/subcommand.hpp"
#include "driver/options.hpp"

namespace tspec {

// --use and --set.
void add_definitions(Subcommand& command, InputOptions& inputs);
// The above, and the paths of suites.
void add_inputs(Subcommand& command, InputOptions& inputs);
// The above, and the filters.
void add_filters(Subcommand& command, InputOptions& inputs, Selection& filter);
// --changed, --affected, --affected-by, --last-failed and --flaky.
void add_narrowing(Subcommand& command, InputOptions& inputs, SelectionOptions& selection);
void add_shard(Subcommand& command, ShardOptions& shard, SelectionOptions& selection);
// Returns --queue, and leaves its heading open.
Option add_queue(Subcommand& command, QueueOptions& queue, const char* help);
void add_may_differ(Subcommand& command, std::vector<std::string>& variables);
void add_reports(Subcommand& command, ReportPaths& reports);

// Creates an object that is deliberately not destroyed at exit: freeing a large workspace would
// take a fifth of the command's time.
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

// tspec history
#include <fmt/core.h>

#include "base/visible.hpp"
#include "cli/commands/commands.hpp"
#include "cli/shared_options.hpp"
#include "cli/stream.hpp"
#include "driver/history.hpp"
#include "driver/run_planner.hpp"

namespace tspec {
namespace {

struct HistoryOptions {
  InputOptions inputs;
  Selection filter;
  bool verbose = false;
  std::vector<std::string> imports;
};

int show_or_import(const HistoryOptions& options) {
  Workspace workspace(options.inputs, notices(), Workspace::Warnings::Hide);
  OutputStream& out = standard_output();
  if (options.imports.empty())
    out.write(without_ci_markers(summarise_history(workspace, options.filter, options.verbose)));
  History history = open_history(workspace);
  bool are_stored = true;
  for (const std::string& path : options.imports) {
    constexpr std::array kWords = {"imported", "already known", "not stored",
                                   "has no test that ran"};
    const History::Imported outcome = import_report(history, path);
    are_stored &= outcome != History::Imported::NotStored;
    out.write(
        fmt::format("{}: {}\n", visible_line(path), kWords.at(static_cast<std::size_t>(outcome))));
  }
  return are_stored ? kAllWell : kBadInput;
}

}  // namespace

void add_history(Subcommand top) {
  Subcommand command =
      top.subcommand("history", "Show flake rates, durations and what has earned removal");
  auto& options = command.make<HistoryOptions>();
  add_filters(command, options.inputs, options.filter);
  command.flag("-v,--verbose", options.verbose, "Show all tests");
  command.option("--import", options.imports, "FILE", "Add JSON reports from other machines")
      .takes_many();
  command.action([&] { return show_or_import(options); });
}

}  // namespace tspec

#include "cli/shared_options.hpp"

#include "base/variables.hpp"
#include "driver/changes.hpp"

namespace tspec {

void add_definitions(Subcommand& command, InputOptions& inputs) {
  inputs.arguments = command.arguments();
  command.option("--use", inputs.modules, "MODULE", "Load a module for every suite");
  command.option("--set", inputs.settings, "NAME=TEXT", "Define or override a variable");
}

void add_inputs(Subcommand& command, InputOptions& inputs) {
  command.option("paths", inputs.paths, "", "Suites, folders or FILE:LINE (default: the root)");
  add_definitions(command, inputs);
}

void add_filters(Subcommand& command, InputOptions& inputs, Selection& filter) {
  add_inputs(command, inputs);
  command.heading("Selection");
  command.option("--filter", filter.filters, "PATTERNS",
                 "Ids like 'a.*:-b.*' (default: $TEST_FILTER)");
  command.option("-k", filter.keywords, "WORDS", "Ids that contain 'a or not b'");
  command.option("--id", filter.ids, "ID", "This test, or all rows of this one");
  command.option("--tag", filter.tags, "TAGS", "Tests tagged 'slow and not net'");
  command.option("--matrix", inputs.matrix, "NAME=VALUE", "Only this value of a MATRIX or EACH");
  command.heading();
  command.prepare([&filter] {
    if (!filter.filters.empty() || !filter.ids.empty()) return;
    // The first is Bazel's --test_filter.
    for (const char* name : {"TESTBRIDGE_TEST_ONLY", "TEST_FILTER"}) {
      if (own_variable(name).empty()) continue;
      filter.filters = {own_variable(name)};
      filter.variable = name;
      return;
    }
  });
}

void add_narrowing(Subcommand& command, InputOptions& inputs, SelectionOptions& selection) {
  auto& flaky = command.make<std::string>();
  command.heading("Selection");
  command.option("--changed", selection.changed, "[=REF]",
                 "Only what the changes since REF affect (default: the main branch)");
  command.option("--affected", selection.affected, "PATH", "Only what these source files affect")
      .takes_many();
  command.option("--affected-by", selection.affected_by, "FILE",
                 "The same, with a path on each line; - is stdin");
  command.flag("--last-failed", selection.last_failed,
               "Only the tests that failed when they last ran");
  command.option("--flaky", flaky, "", "What to do with tests marked FLAKY")
      .among({"run", "skip", "only"});
  command.heading();
  command.prepare([&] {
    if (flaky == "skip") selection.flaky = FlakyTests::Skip;
    if (flaky == "only") selection.flaky = FlakyTests::Only;
    take_sources_as_affected(inputs, selection);
  });
}

void add_shard(Subcommand& command, ShardOptions& shard, SelectionOptions& selection) {
  command.heading("Shards");
  command.option("--shard", shard.part, "I/N", "Only this part of the tests, from 1; or auto");
  command.flag("--shadow", shard.is_shadow, "Follow the other strategy, and do not block");
  command.heading();
  command.prepare([&] {
    selection.is_for_shards = shard.part.has_value();
    if (shard.part && selection.last_failed)
      throw UserError(
          "shards must agree on the selection, and --last-failed differs between machines");
  });
}

Option add_queue(Subcommand& command, QueueOptions& queue, const char* help) {
  command.heading("Shared queue");
  Option url = command.option("--queue", queue.url, "URL", help);
  command.option("--build", queue.build, "ID", "Names this CI pipeline's queue; new for each one")
      .needs("--queue");
  return url.needs("--build");
}

void add_may_differ(Subcommand& command, std::vector<std::string>& variables) {
  command
      .option("--may-differ", variables, "NAME",
              "A variable, program or file that jobs need not agree on; * matches any text")
      .needs("--queue");
}

void add_reports(Subcommand& command, ReportPaths& reports) {
  command.heading("Reports");
  command.option("--json", reports.json, "FILE", "Write a JSON report; - is stdout");
  command.option("--junit", reports.junit, "FILE", "Write a JUnit report; - is stdout");
  command.option("--html", reports.html, "FILE", "Write a report as one web page");
  command.flag("--tap", reports.tap, "Write a TAP report to stdout");
  command.heading();
}

}  // namespace tspec

// The command line of tspec alloc.
#include <CLI/CLI.hpp>

#include "cli/alloc/files.hpp"
#include "cli/command_line.hpp"
#include "tools/allocation/workload.hpp"

namespace tspec {
namespace {

void add_text(CLI::App& command, const char* name, std::optional<std::string>& value,
              const char* form, const char* help) {
  // CLI11 would take an empty value for none, and an unset variable would go unnoticed.
  const auto store = [&value, name](const std::string& text) {
    if (text.empty()) throw Refusal(std::string(name) + " is empty; is a variable unset?");
    value = text;
  };
  command.add_option_function<std::string>(name, store, help)->type_name(form);
}

void add_size(CLI::App& command, AllocRequest& request) {
  add_text(command, "--model", request.model, "FILE", "Expected durations (default: MODEL)");
  add_text(command, "--target", request.target, "TIME",
           "How long a shard may take (default: TARGET)");
  command.add_option("--shards", request.shards, "How many, in place of a target")
      ->type_name("N")
      ->check(CLI::Range(std::size_t{1}, alloc::kMostShards).description(""))
      ->excludes("--target");
}

CLI::Option* add_files(CLI::App& command, AllocRequest& request, const char* help) {
  return command.add_option("files", request.files, help)->type_name("");
}

}  // namespace

void add_alloc_commands(CLI::App& app, Options& options) {
  CLI::App& alloc = *app.add_subcommand("alloc", "Split tests evenly over shards");
  alloc.require_subcommand(0, 1)->callback([&alloc] {
    if (alloc.get_subcommands().empty())
      throw Refusal("name a step, as in `tspec alloc plan`; `tspec alloc --help` lists them");
  });
  const auto shared = std::make_shared<AllocRequest>();
  AllocRequest& request = *shared;
  const auto add = [&](const char* name, const char* help, auto command) -> CLI::App& {
    CLI::App& added =
        add_command(alloc, options, name, help, [shared, command](const Options& given) {
          shared->files = with_folders_opened(shared->files);
          return command(given, *shared);
        });
    if (command != alloc_ratchet)
      add_text(added, "-o,--output", request.output, "FILE", "Where to write (default: stdout)");
    return added;
  };

  CLI::App& plan = add("plan", "Write the legacy plan and the balanced one", alloc_plan);
  add_size(plan, request);
  add_text(plan, "--units", request.units, "FILE",
           "Plan these ids, one on each line, and no suites");
  add_selection(plan, options);
  add_narrowing(plan, options);

  CLI::App& ingest = add("ingest", "Turn reports and CI events into observations", alloc_ingest);
  add_files(ingest, request, "Reports, durations or events, or folders; - is stdin")->required();
  ingest.get_option("-o")->description("The file to add them to (default: stdout)");
  add_text(ingest, "--run", request.run, "ID", "The pipeline that they are all from");
  add_text(ingest, "--job", request.job, "NAME", "The CI job that wrote them (default: tspec)");
  add_text(ingest, "--at", request.at, "TIME", "When they ran, such as 2026-01-31T12:00:00Z");
  add_text(ingest, "--unit-from", request.unit_from, "FIELD",
           "The JUnit attribute or session tag that names a unit");

  CLI::App& model = add("model", "Fit expected durations to observations", alloc_model);
  add_files(model, request, "Observations")->required();
  add_text(model, "--holdout", request.holdout, "TIME", "Leave out the newest (default: 14d)");
  add_text(model, "--window", request.window, "TIME", "Ignore what is older (default: 90d)");
  add_text(model, "--half-life", request.half_life, "TIME", "How fast weight fades (default: 30d)");
  model.add_option("--quantile", request.quantile, "Of each unit's times (default: 0.9)")
      ->type_name("Q");

  CLI::App& replay = add("replay", "Compare the strategies on past runs or commits", alloc_replay);
  add_files(replay, request, "Observations");
  add_size(replay, request);
  replay.add_flag("--commits{100}", request.commits,
                  "On the last 100 commits; or with =N or =RANGE, on those");
  add_text(replay, "--changes", request.changes, "FILE",
           "On these commits: a {\"paths\": [...]} each");
  add_definitions(replay, options);

  add_files(add("live", "Compare the strategies on shadow runs", alloc_live), request,
            "Observations")
      ->required();
  add_files(add("ratchet", "Check reports against PROMOTE", alloc_ratchet), request,
            "What `replay` or `live` wrote")
      ->required();

  CLI::App& emit = add("emit", "Write a GitLab child pipeline or a GitHub matrix", alloc_emit);
  emit.add_option("service", request.service, "gitlab or github")
      ->type_name("")
      ->required()
      ->check(CLI::IsMember({"gitlab", "github"}).description(""));
  add_size(emit, request);
  emit.add_flag("--shadow", request.shadow, "Add jobs for the strategy that is not active");
  add_text(emit, "--job", request.job, "NAME", "How the jobs' names start (default: tspec)");
  emit.add_option("--program", request.program, "How jobs find tspec (default: tspec)")
      ->type_name("PATH");
  add_text(emit, "--include", request.include, "FILE",
           "GitLab: a file of the repository to include");
  add_text(emit, "--extends", request.extends, "JOB", "GitLab: a job there for all to extend");
  add_selection(emit, options);
  add_narrowing(emit, options);

  CLI::App& verify =
      add_command(alloc, options, "verify", "Prove that two sets of reports hold the same tests",
                  [shared](const Options&) { return alloc_verify(*shared); });
  verify
      .add_option("first", request.first, "A JSON or JUnit report, a folder, or a quoted pattern")
      ->type_name("")
      ->required();
  verify.add_option("second", request.second, "The same, for the other set")
      ->type_name("")
      ->required();
  verify.add_option("--ignore", request.ignored, "Metadata that may differ, such as 'host*'")
      ->type_name("NAME")
      ->allow_extra_args(false);
}

}  // namespace tspec

// tspec alloc
#include "cli/commands/commands.hpp"
#include "cli/shared_options.hpp"
#include "cli/stream.hpp"
#include "driver/alloc/commands.hpp"
#include "tools/allocation/workload.hpp"

namespace tspec {
namespace {

int print(const Judgement& judgement) {
  standard_output().write(judgement.text);
  return judgement.is_met ? kAllWell : kTestFailed;
}

// Gives the step its -o and its action.
template <typename Request>
Request& produce(Subcommand& command, Product (*step)(const Request&, const OutputPath&, Notices&),
                 const char* help = "Where to write (default: stdout)") {
  auto& request = command.make<Request>();
  auto& path = command.make<OutputPath>();
  command.text("-o,--output", path, "FILE", help);
  command.action([&, step] {
    const Product product = step(request, path, notices());
    if (product.text) standard_output().write(*product.text);
    (product.text ? standard_error() : standard_output()).write(product.summary);
    return kAllWell;
  });
  return request;
}

void add_size(Subcommand& command, SizeOptions& size) {
  command.text("--model", size.model, "FILE", "Expected durations (default: MODEL)");
  command.text("--target", size.target, "TIME", "How long a shard may take (default: TARGET)");
  command.option("--shards", size.shards, "N", "How many, in place of a target")
      .between(1, alloc::kMostShards)
      .excludes("--target");
}

void describe_plan(Subcommand command) {
  auto& request = produce(command, alloc_plan);
  add_size(command, request.size);
  command.text("--units", request.units, "FILE", "Plan these ids, one on each line, and no suites");
  add_filters(command, request.inputs, request.selection.filter);
  add_narrowing(command, request.inputs, request.selection);
}

void describe_ingest(Subcommand command) {
  auto& files = produce(command, alloc_ingest, "The file to add them to (default: stdout)");
  command.option("files", files.paths, "", "Reports, durations or events, or folders; - is stdin")
      .required();
  command.text("--run", files.run, "ID", "The pipeline that they are all from");
  command.text("--job", files.job, "NAME", "The CI job that wrote them (default: tspec)");
  command.text("--at", files.at, "TIME", "When they ran, such as 2026-01-31T12:00:00Z");
  command.text("--unit-from", files.unit_from, "FIELD",
               "The JUnit attribute or session tag that names a unit");
}

void describe_model(Subcommand command) {
  auto& [observations, half_life, window, holdout, quantile] = produce(command, alloc_model);
  command.option("files", observations.paths, "", "Observations").required();
  command.text("--holdout", holdout, "TIME", "Leave out the newest (default: 14d)");
  command.text("--window", window, "TIME", "Ignore what is older (default: 90d)");
  command.text("--half-life", half_life, "TIME", "How fast weight fades (default: 30d)");
  command.option("--quantile", quantile, "Q", "Of each unit's times (default: 0.9)");
}

void describe_replay(Subcommand command) {
  auto& request = produce(command, alloc_replay);
  command.option("files", request.observations.paths, "", "Observations");
  add_size(command, request.size);
  command.flag("--commits{100}", request.commits,
               "On the last 100 commits; or with =N or =RANGE, on those");
  command.text("--changes", request.changes, "FILE",
               R"(On these commits: a {"paths": [...]} each)");
  add_definitions(command, request.inputs);
}

void describe_live(Subcommand command) {
  command.option("files", produce(command, alloc_live).paths, "", "Observations").required();
}

void describe_ratchet(Subcommand command) {
  auto& files = command.make<std::vector<std::string>>();
  command.option("files", files, "", "What `replay` or `live` wrote").required();
  command.action([&] { return print(alloc_ratchet(files, notices())); });
}

void describe_emit(Subcommand command) {
  auto& request = produce(command, alloc_emit);
  command.option("service", request.service, "", "gitlab or github")
      .required()
      .among({"gitlab", "github"});
  add_size(command, request.size);
  command.flag("--shadow", request.adds_shadows, "Add jobs for the strategy that is not active");
  command.option("--queue", request.queue, "URL", "Let the jobs share a queue in this Redis")
      .excludes("--shadow");
  add_may_differ(command, request.may_differ);
  command.text("--job", request.job, "NAME", "How the jobs' names start (default: tspec)");
  command.option("--program", request.program, "PATH", "How jobs find tspec (default: tspec)");
  command.text("--include", request.include, "FILE", "GitLab: a file of the repository to include");
  command.text("--extends", request.extends, "JOB", "GitLab: a job there for all to extend");
  add_filters(command, request.inputs, request.selection.filter);
  add_narrowing(command, request.inputs, request.selection);
}

void describe_verify(Subcommand command) {
  auto& first = command.make<std::string>();
  auto& second = command.make<std::string>();
  auto& ignored = command.make<std::vector<std::string>>();
  command.option("first", first, "", "A JSON or JUnit report, a folder, or a quoted pattern")
      .required();
  command.option("second", second, "", "The same, for the other set").required();
  command.option("--ignore", ignored, "NAME", "Metadata that may differ, such as 'host*'");
  command.action([&] { return print(alloc_verify(first, second, ignored)); });
}

}  // namespace

void add_alloc(Subcommand top) {
  Subcommand alloc = top.subcommand("alloc", "Split tests evenly over shards");
  describe_plan(alloc.subcommand("plan", "Write the legacy plan and the balanced one"));
  describe_ingest(alloc.subcommand("ingest", "Turn reports and CI events into observations"));
  describe_model(alloc.subcommand("model", "Fit expected durations to observations"));
  describe_replay(alloc.subcommand("replay", "Compare the strategies on past runs or commits"));
  describe_live(alloc.subcommand("live", "Compare the strategies on shadow runs"));
  describe_ratchet(alloc.subcommand("ratchet", "Check reports against PROMOTE"));
  describe_emit(alloc.subcommand("emit", "Write a GitLab child pipeline or a GitHub matrix"));
  describe_verify(alloc.subcommand("verify", "Prove that two sets of reports hold the same tests"));
  alloc.refuse_without_subcommand(
      "name a step, as in `tspec alloc plan`; `tspec alloc --help` lists them");
}

}  // namespace tspec

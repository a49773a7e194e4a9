// The JSON report, read back by a strict parser.
#include "tools/reports/formats.hpp"

#include <gmock/gmock.h>

#include <csignal>
#include <nlohmann/json.hpp>

#include "base/visible.hpp"
#include "tests/unit/reports/sample_run.hpp"
#include "tools/reports/failure.hpp"
#include "tools/reports/json_reader.hpp"

namespace tspec {
namespace {

using nlohmann::json;
using testing::HasSubstr;
using testing::Not;

class JsonReport : public testing::Test {
 protected:
  json report() const { return json::parse(json_report(sample.run, {})); }

  SampleRun sample;
};

TEST_F(JsonReport, ReadsBackAsTheSameResults) {
  const SourceFile wide("wide.tspec", std::string(5000, 'a') + " é here");
  sample.add_failure().attempts[0].findings.push_back({"check", Span{&wide, 5004, 5008}, "far"});
  sample.add_repeated(Status::Flaky, "flaky", {Status::Fail, Status::Pass});
  sample.add_skip("skipped", "not today");
  sample.add_never_started("late");
  sample.run.metadata = {{"profile", "ci"}};
  const std::string text = json_report(sample.run, {true});
  const RunResult read = read_json_report("r.json", text);
  EXPECT_EQ(json_report(read, {true}), text);
  const std::string shown = reports::render_failure(read.tests.at(0), {});
  EXPECT_EQ(shown, reports::render_failure(sample.run.tests[0], {}));
  EXPECT_THAT(shown, HasSubstr("aaa é here\n"));
  EXPECT_THAT(shown, HasSubstr(" ^^^^ far\n"));
}

TEST_F(JsonReport, DescribesAFailureInFull) {
  AttemptResult& attempt = sample.add_failure().attempts[0];
  attempt.findings[0].diff = "-a\n+b\n";
  attempt.logs = {{"output", "first\n", 12, "last\n"}};
  attempt.start = 0.25;
  attempt.slot = 1;
  sample.run.seconds = 0.5;
  sample.run.id = "f00d";
  sample.run.started_at = 1000000000;
  EXPECT_EQ(report(), json::parse(R"({
    "format": 1, "run": "f00d", "started_at": "2001-09-09T01:46:40Z",
    "summary": {"tests": 1, "passed": 0, "failed": 1, "skipped": 0, "cancelled": 0,
                "cached": 0, "flaky": 0, "suppressed": 0, "seconds": 0.5, "signal": null},
    "tests": [{
      "id": "sort.sorts numbers", "suite": "sort", "name": "sorts numbers", "status": "fail",
      "file": "tests/sort.tspec", "line": 1, "column": 1, "tags": {},
      "fails_run": true, "remarks": [],
      "again": "tspec run --id 'sort.sorts numbers'",
      "attempts": [{
        "status": "fail", "seconds": 0.002, "command": "printf '9 apples.\\n' | sort",
        "start": 0.25, "slot": 1, "context": [], "tags": {},
        "findings": [{
          "kind": "check", "message": "no line of the output is this",
          "file": "tests/sort.tspec", "line": 3, "column": 1, "diff": "-a\n+b\n",
          "length": 20, "source": "EXPECT_LINE 9 apples",
          "notes": [{"label": "nearest, line 1", "text": "\"9 apples.\""}]}],
        "logs": [{"label": "output", "head": "first\n", "omitted_bytes": 12, "tail": "last\n"}]
      }]}]})"));
}

TEST_F(JsonReport, EmptyRunHasAnEmptyList) { EXPECT_EQ(report()["tests"], json::array()); }

TEST_F(JsonReport, RecordsSkipsAndAnInterruption) {
  sample.add_skip("a", "needs root");
  sample.add_never_started("b");
  sample.run.signal = SIGINT;
  EXPECT_EQ(report()["tests"][0]["skip_reason"], "needs root");
  EXPECT_EQ(report()["tests"][1]["status"], "cancelled");
  EXPECT_EQ(report()["tests"][1]["attempts"], json::array());
  EXPECT_EQ(report()["summary"]["cancelled"], 1);
  EXPECT_EQ(report()["summary"]["signal"], SIGINT);
}

TEST_F(JsonReport, LeavesOutWhatAPassPrinted) {
  sample.add(Status::Pass, "a").attempts[0].logs = {{"output", "secret"}};
  EXPECT_THAT(json_report(sample.run, {}), Not(HasSubstr("secret")));
  EXPECT_THAT(json_report(sample.run, {.includes_passing_output = true}), HasSubstr("secret"));
}

TEST_F(JsonReport, HostileBytesAreEscapesEvenAfterParsing) {
  sample.add_hostile(Status::Fail);
  sample.add_hostile(Status::Skip);
  EXPECT_EQ(report()["tests"][0]["name"], visible(hostile_text()));
  for (const json& value : report().flatten()) {
    if (value.is_string()) {
      EXPECT_TRUE(is_visible(value.get<std::string>())) << value;
    }
  }
}

TEST_F(JsonReport, FlakyTestKeepsWhatItsFailuresPrinted) {
  TestResult& result = sample.add_repeated(Status::Flaky, "a", {Status::Fail, Status::Pass});
  result.remarks = {"retried"};
  result.attempts[1].context = {{"process-leak", {}, "sleep ran on"}};
  json test = report()["tests"][0];
  EXPECT_EQ(test["status"], "flaky");
  EXPECT_EQ(test["fails_run"], false);
  EXPECT_EQ(test["remarks"][0], "retried");
  EXPECT_EQ(test["attempts"][0]["findings"][0]["message"], "cause 1");
  EXPECT_EQ(test["attempts"][0]["logs"][0]["head"], "printed 1\n");
  EXPECT_EQ(test["attempts"][1]["logs"], json::array());
  EXPECT_EQ(test["attempts"][1]["context"][0]["kind"], "process-leak");
  result.is_unacceptably_flaky = true;
  sample.add_repeated(Status::Suppressed, "b", {Status::Fail});
  EXPECT_EQ(report()["tests"][0]["fails_run"], true);
  for (const char* count : {"flaky", "suppressed", "failed"})
    EXPECT_EQ(report()["summary"][count], 1) << count;
}

TEST_F(JsonReport, MarksAreTagsOfTheTestAndOfEveryAttempt) {
  sample.add_skip("a", "disabled").marks = {"test.is_new"};
  const json tags = {{"test.is_new", true}};
  EXPECT_EQ(report()["tests"][0]["tags"], tags);
  EXPECT_EQ(report()["tests"][0]["attempts"][0]["tags"], tags);
}

TEST_F(JsonReport, PropertyComesFromTheAttemptThatFailed) {
  sample.add_repeated(Status::Flaky, "a", {Status::Fail, Status::Pass}).attempts[0].property = {
      .examples = 8,
      .rejected = 2,
      .seed = 7,
      .labels = {{"long", 6}},
      .counterexamples = {R"({"n":3})"}};
  json test = report()["tests"][0];
  EXPECT_EQ(test["examples"], 8);
  EXPECT_EQ(test["rejected"], 2);
  EXPECT_EQ(test["seed"], 7);
  EXPECT_EQ(test["labels"]["long"], 6);
  EXPECT_EQ(test["counterexamples"][0]["n"], 3);
}

}  // namespace
}  // namespace tspec

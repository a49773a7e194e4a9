// The JSON report, read back by a strict parser.
#include "runtime/reports/json.hpp"

#include <gmock/gmock.h>

#include <csignal>
#include <nlohmann/json.hpp>

#include "grammar/visible.hpp"
#include "tests/unit/reports/sample_run.hpp"

namespace tspec {
namespace {

using nlohmann::json;
using testing::HasSubstr;
using testing::Not;

class JsonReport : public testing::Test {
 protected:
  json report() const { return json::parse(json_report(sample.run, again_by_id)); }

  SampleRun sample;
};

TEST_F(JsonReport, DescribesAFailureInFull) {
  AttemptResult& attempt = sample.add_failure().attempts[0];
  attempt.findings[0].diff = "-a\n+b\n";
  attempt.logs = {{"output", "first\n", 12, "last\n"}};
  sample.run.seconds = 0.5;
  EXPECT_EQ(report(), json::parse(R"({
    "format": 1,
    "summary": {"tests": 1, "passed": 0, "failed": 1, "skipped": 0, "cancelled": 0,
                "seconds": 0.5, "signal": null},
    "tests": [{
      "id": "sort.sorts numbers", "suite": "sort", "name": "sorts numbers", "status": "fail",
      "file": "tests/sort.tspec", "line": 1, "column": 1, "tags": {},
      "again": "tspec run --id 'sort.sorts numbers'",
      "attempts": [{
        "status": "fail", "seconds": 0.002, "command": "printf '9 apples.\\n' | sort",
        "findings": [{
          "kind": "check", "message": "no line of the output is this",
          "file": "tests/sort.tspec", "line": 3, "column": 1, "diff": "-a\n+b\n",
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
  EXPECT_THAT(json_report(sample.run, nullptr), Not(HasSubstr("secret")));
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

}  // namespace
}  // namespace tspec

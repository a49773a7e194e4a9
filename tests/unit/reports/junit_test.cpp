// The JUnit report: what it says, and that xmllint finds it valid.
#include "tools/reports/formats.hpp"

#include <gmock/gmock.h>

#include <csignal>
#include <cstdlib>
#include <pugixml.hpp>

#include "base/visible.hpp"
#include "tests/unit/reports/sample_run.hpp"
#include "tests/unit/reports/tool.hpp"

namespace tspec {
namespace {

using testing::HasSubstr;
using testing::Not;

class JunitReport : public testing::Test {
 protected:
  std::string report() const { return junit_report(sample.run, {}); }

  std::string query(const char* xpath) const {
    pugi::xml_document document;
    EXPECT_TRUE(document.load_string(report().c_str()));
    return pugi::xpath_query(xpath).evaluate_string(document);
  }

  SampleRun sample;
};

TEST_F(JunitReport, GroupsTestsBySuiteAndCountsThem) {
  sample.add(Status::Pass, "a");
  sample.add(Status::Error, "b", "git");
  sample.add(Status::Timeout, "c");
  sample.add_failure();
  sample.add_skip("d", "needs root");
  EXPECT_THAT(report(), HasSubstr(R"(<testsuites name="tspec" tests="5" failures="2" errors="1")"));
  EXPECT_THAT(
      report(),
      HasSubstr(R"(name="sort" tests="4" failures="2" errors="0" skipped="1" time="0.008")"));
  EXPECT_EQ(query("count(//testsuite)"), "2");
  EXPECT_EQ(query("count(//testcase[@name='a']/*)"), "0");
  EXPECT_EQ(query("//testcase[error]/@classname"), "git");
  EXPECT_EQ(query("//testcase[@name='c']/failure/@type"), "timeout");
  EXPECT_EQ(query("//testcase[@name='d']/skipped/@message"), "needs root");
}

TEST_F(JunitReport, FailureHoldsTheFrameAndTheOutput) {
  sample.add_failure().attempts[0].logs = {{"output", "9 apples.\n"}};
  EXPECT_EQ(query("//failure/@message"), "no line of the output is this");
  EXPECT_THAT(query("//failure"), HasSubstr(" 3 | EXPECT_LINE 9 apples\n"));
  EXPECT_THAT(query("//failure"), HasSubstr("tspec run --id 'sort.sorts numbers'"));
  EXPECT_THAT(query("//system-out"), HasSubstr("| 9 apples.\n"));
}

TEST_F(JunitReport, RowsAndDuplicatesKeepDistinctNames) {
  sample.add(Status::Pass, "adds").test = {"a.b.adds[n=1] #2", "a.b", "adds"};
  EXPECT_EQ(query("//testcase/@classname"), "a.b");
  EXPECT_EQ(query("//testcase/@name"), "adds[n=1] #2");
}

TEST_F(JunitReport, InterruptedRunDoesNotLookLikeAPass) {
  sample.add_never_started("a");
  sample.run.signal = SIGTERM;
  EXPECT_EQ(query("//error/@type"), "cancelled");
  EXPECT_EQ(query("//error/@message"), "cancelled by SIGTERM");
  EXPECT_EQ(query("/testsuites/@errors"), "1");
  EXPECT_EQ(query("//property[@name='interrupted']/@value"), "SIGTERM");
  EXPECT_EQ(query("/testsuites/@name"), "tspec, interrupted by SIGTERM");
}

TEST_F(JunitReport, TestsCancelledBehindAFailureAreSkipped) {
  sample.add(Status::Fail, "a");
  sample.add_never_started("b");
  EXPECT_EQ(query("//skipped/@type"), "cancelled");
  EXPECT_EQ(query("/testsuites/@errors"), "0");
}

TEST_F(JunitReport, LeavesOutWhatAPassPrinted) {
  sample.add(Status::Pass, "a").attempts[0].logs = {{"output", "secret"}};
  EXPECT_THAT(report(), Not(HasSubstr("secret")));
  EXPECT_THAT(junit_report(sample.run, {.includes_passing_output = true}), HasSubstr("secret"));
}

TEST_F(JunitReport, StaysSmallWhateverATestPrinted) {
  AttemptResult& attempt = sample.add_failure().attempts[0];
  const std::string flood = std::string(100000, '\x01') + numbered_lines(10000);
  attempt.logs.assign(20, {"output", flood, 1 << 26, flood});
  attempt.findings.assign(20, {"check", {}, flood, {{"actual", flood}}, flood});
  EXPECT_LT(report().size(), 40000U);
}

TEST_F(JunitReport, HostileBytesAreEscapes) {
  sample.add_hostile(Status::Fail);
  EXPECT_TRUE(is_visible(report()));
  EXPECT_EQ(query("//testcase/@name"), visible_line(hostile_text()));
  EXPECT_THAT(query("//system-out"), HasSubstr(R"(\x1b[31m ]]> <&")"));
}

TEST_F(JunitReport, AcceptedFlakyTestPassesWithItsFailedAttempts) {
  sample.add_repeated(Status::Flaky, "a", {Status::Fail, Status::Error, Status::Pass});
  EXPECT_EQ(query("count(//testcase/*)"), "2");
  EXPECT_THAT(query("//flakyFailure/system-out"), HasSubstr("printed 1"));
  EXPECT_EQ(query("//flakyError/@message"), "cause 2");
  EXPECT_EQ(query("/testsuites/@failures + /testsuites/@errors"), "0");
}

TEST_F(JunitReport, FlakyTestThatFailsTheRunHasAFailureAndReruns) {
  sample
      .add_repeated(Status::Flaky, "a",
                    {Status::Pass, Status::Fail, Status::Error, Status::Timeout})
      .is_unacceptably_flaky = true;
  EXPECT_EQ(query("//failure[@type='flaky']/@message"), "3 of 4 attempts failed: cause 2");
  EXPECT_EQ(query("//rerunError/@message"), "cause 3");
  EXPECT_EQ(query("//rerunFailure/@message"), "cause 4");
  EXPECT_EQ(query("/testsuites/@failures"), "1");
}

TEST_F(JunitReport, SuppressedTestIsNeitherAFailureNorAPass) {
  TestResult& result = sample.add_repeated(Status::Suppressed, "a", {Status::Fail});
  result.remarks = {"quarantined"};
  result.marks = {"test.is_new"};
  EXPECT_THAT(query("//skipped[@type='suppressed']"), HasSubstr("cause 1"));
  EXPECT_THAT(report(), HasSubstr(R"(failures="0" errors="0" skipped="1")"));
  EXPECT_EQ(query("//property[@name='test.is_new[a]']/@value"), "true");
  EXPECT_EQ(query("//property[@name='remarks[a]']/@value"), "quarantined");
}

TEST_F(JunitReport, ContextOfAPassIsKept) {
  sample.add(Status::Pass, "a").attempts[0].context = {{"process-leak", {}, "sleep ran on"}};
  EXPECT_THAT(query("//system-err"), HasSubstr("sleep ran on"));
}

TEST_F(JunitReport, StaysSmallWithManyAttempts) {
  const std::string flood = std::string(20000, 'x') + numbered_lines(1000);
  AttemptResult attempt{.status = Status::Fail};
  attempt.logs.assign(10, {"output", flood});
  attempt.findings.assign(10, {"check", {}, flood});
  sample.add_failure().attempts.assign(21, attempt);
  EXPECT_EQ(query("count(//rerunFailure)"), "20");
  EXPECT_LT(report().size(), 64000U);
}

class JunitSchema : public JunitReport {
 protected:
  void SetUp() override {
    if (std::getenv("TSPEC_DATA") == nullptr || !shell_succeeds("test -f " + schema)) {
      GTEST_SKIP() << "TSPEC_DATA does not name a folder with junit-10.xsd";
    }
    if (!shell_succeeds("command -v xmllint")) GTEST_SKIP() << "xmllint is not installed";
  }

  ToolResult validate(std::string_view xml) const {
    return run_on_report("xmllint --nonet --noout --schema " + schema, xml);
  }

  const std::string schema = R"("$TSPEC_DATA/junit-10.xsd")";
};

TEST_F(JunitSchema, RejectsWhatIsInvalid) {
  EXPECT_NE(validate(R"(<testsuites time="0.0001"/>)").exit_code, 0);
}

TEST_F(JunitSchema, AcceptsAnEmptyRun) {
  const ToolResult result = validate(report());
  EXPECT_EQ(result.exit_code, 0) << result.output;
}

TEST_F(JunitSchema, AcceptsALongInterruptedRunOfHostileTests) {
  for (const Status status : {Status::Pass, Status::Fail, Status::Timeout, Status::Error,
                              Status::Skip, Status::Cancelled, Status::Flaky, Status::Suppressed}) {
    sample.add_hostile(status).attempts[0].seconds = 1234.56789;
  }
  sample.add_hostile(Status::Flaky).is_unacceptably_flaky = true;
  sample.add_repeated(Status::Error, "a", {Status::Error, Status::Error}).marks = {"test.is_new"};
  sample.add_never_started("late");
  sample.run.seconds = 1234567.891234;
  sample.run.signal = SIGINT;
  const ToolResult result = validate(report());
  EXPECT_EQ(result.exit_code, 0) << result.output;
}

}  // namespace
}  // namespace tspec

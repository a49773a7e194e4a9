// The HTML report: its order, its bounds, and that nothing from a test becomes markup.
#include "tools/reports/formats.hpp"

#include <gmock/gmock.h>

#include "base/strings.hpp"
#include "tests/unit/reports/sample_run.hpp"
#include "tests/unit/reports/tool.hpp"

namespace tspec {
namespace {

using enum Status;
using testing::HasSubstr;
using testing::Not;

std::size_t count(std::string_view text, std::string_view part) {
  return split(text, part).size() - 1;
}

class HtmlReport : public testing::Test {
 protected:
  std::string report() const { return html_report(sample.run, {}); }

  SampleRun sample;
};

TEST_F(HtmlReport, FailuresComeFirstAndOpenWithTheirDiffs) {
  sample.add(Pass, "a");
  sample.add_repeated(Suppressed, "b", {Fail});
  sample.add_failure().attempts[0].findings[0].diff = "-old\n+new\n";
  const std::string page = report();
  EXPECT_THAT(page, HasSubstr("<main><section>\n<details id=\"t2\" data-group=\"failed\" open>"));
  EXPECT_LT(page.find(R"(id="t1" data-group="suppressed")"), page.find(R"(id="t0")"));
  EXPECT_THAT(page, HasSubstr(R"(<span class="green">+new</span>)"));
  EXPECT_THAT(page, HasSubstr("1 passed, 1 failed, 0 skipped, 1 suppressed</h1>"));
}

TEST_F(HtmlReport, ShowsEachAttemptButPassingOutputOnlyOnRequest) {
  sample.add_repeated(Flaky, "a", {Fail, Timeout, Pass});
  EXPECT_EQ(count(report(), "<li>"), 3U);
  EXPECT_THAT(report(), HasSubstr("printed 1"));
  EXPECT_THAT(report(), HasSubstr("printed 2"));
  sample.add(Pass, "b").attempts[0].logs = {{"output", "printed 3"}};
  EXPECT_EQ(count(report(), "printed 3"), 0U);
  EXPECT_EQ(count(html_report(sample.run, {.includes_passing_output = true}), "printed 3"), 2U);
}

TEST_F(HtmlReport, PassWithContextComesBeforePlainPasses) {
  sample.add(Pass, "a");
  sample.add(Pass, "b").attempts[0].context = {{"process-leak", {}, "sleep ran on"}};
  EXPECT_LT(report().find("sleep ran on"), report().find(R"(id="t0")"));
}

TEST_F(HtmlReport, TimelinePlacesAnAttemptInItsSlot) {
  sample.add_failure().attempts = {{.status = Fail, .seconds = 1, .start = 2, .slot = 3}};
  sample.run.seconds = 4;
  EXPECT_THAT(report(), HasSubstr("<span>slot 3</span>"));
  EXPECT_THAT(report(), HasSubstr(R"(<a href="#t0"><rect class="red" x="500.00" width="250.00")"));
}

TEST_F(HtmlReport, NothingFromATestBecomesMarkup) {
  const std::string text = "</pre><script>'\"=&lt;\x1b[0m";
  sample.run.id = text;
  for (const Status status : {Pass, Fail, Skip, Cancelled, Flaky, Suppressed}) {
    sample.add_hostile(status);
    TestResult& result = sample.add_repeated(status, text, {Fail, Fail});
    result.remarks = {text};
    result.marks = {text};
    for (AttemptResult& attempt : result.attempts) {
      attempt.command = attempt.skip_reason = text;
      attempt.context = attempt.findings = {{text, {}, text, {{text, text}}, "+" + text}};
      attempt.logs = {{text, text}};
    }
  }
  const std::string page = html_report(sample.run, {true});
  EXPECT_TRUE(is_visible(page));
  EXPECT_EQ(count(page, "<script"), 1U);
  EXPECT_EQ(count(page, "<pre>"), count(page, "</pre>"));
  EXPECT_EQ(count(page, "<span"), count(page, "</span>"));
  EXPECT_THAT(page, Not(HasSubstr("'\"=")));
  EXPECT_THAT(page, HasSubstr(R"(&lt;/pre&gt;&lt;script&gt;&#39;&quot;=&amp;lt;\x1b[0m)"));
}

TEST_F(HtmlReport, PolicyAdmitsItsOwnStyleAndScriptByHash) {
  if (!shell_succeeds("perl -MDigest::SHA -e 1")) GTEST_SKIP() << "perl is not installed";
  const std::string page = report();
  EXPECT_THAT(page, HasSubstr("default-src 'none';"));
  for (const std::string element : {"style", "script"}) {
    const std::string_view text =
        split(split(page, "<" + element + ">").at(1), "</" + element + ">")[0];
    const ToolResult hash =
        run_on_report("perl -MDigest::SHA=sha256_base64 -0777 -ne 'print sha256_base64($_)'", text);
    EXPECT_THAT(page, HasSubstr(element + "-src 'sha256-" + hash.output + "=';"));
  }
}

TEST_F(HtmlReport, StaysSmallWithTwentyThousandTests) {
  for (int i = 0; i < 20000; ++i) sample.add(Pass, std::to_string(i));
  sample.add_failure();
  const std::string page = report();
  EXPECT_EQ(count(page, R"(data-group="passed")"), 20000U);
  EXPECT_EQ(count(page, "<rect"), 1U);
  EXPECT_LT(page.size(), 4000000U);
}

}  // namespace
}  // namespace tspec

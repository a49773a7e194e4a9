// How one result is explained: frames, diffs, notes and logs.
#include "tools/reports/failure.hpp"

#include <gmock/gmock.h>

#include "tests/unit/reports/sample_run.hpp"

namespace tspec::reports {
namespace {

using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;

class FailureText : public testing::Test {
 protected:
  std::string text(TextStyle style = {}) const { return render_failure(result, style); }

  SampleRun sample;
  TestResult& result = sample.add_failure();
  AttemptResult& attempt = result.attempts[0];
};

TEST_F(FailureText, ShowsTheDirectiveWhatCameAndHowToRunItAgain) {
  EXPECT_EQ(text(), R"(FAIL sort.sorts numbers (2 ms)
  --> tests/sort.tspec:3:1
   |
 3 | EXPECT_LINE 9 apples
   | ^^^^^^^^^^^^^^^^^^^^ no line of the output is this
   = nearest, line 1: "9 apples."
   = command: printf '9 apples.\n' | sort
   = again:   tspec run --id 'sort.sorts numbers'
)");
}

TEST_F(FailureText, HeadingNamesTheStatusAndTheTime) {
  result.status = Status::Timeout;
  attempt.seconds = 1.254;
  EXPECT_EQ(render_heading(result, {}), "TIMEOUT sort.sorts numbers (1.25 s)\n");
  result.status = Status::Error;
  attempt.seconds = 125;
  EXPECT_EQ(render_heading(result, {}), "ERROR sort.sorts numbers (2 min 5 s)\n");
}

TEST_F(FailureText, HasNoEmptySections) {
  attempt = {.logs = {{"output"}}};
  result.rerun_command.clear();
  EXPECT_EQ(render_failure(result, {}), "FAIL sort.sorts numbers (0 ms)\n");
}

TEST_F(FailureText, DiffShowsBlanksAtTheEndOfChangedLines) {
  attempt.findings[0].diff = "@@ -1,3 +1,3 @@\n same \n-a b\n+a b \t\n+ok\r\n";
  EXPECT_THAT(text(), HasSubstr(R"(
   = diff:    -expected +actual
   | @@ -1,3 +1,3 @@
   |  same )"
                                R"(
   | -a b
   | +a b\x20\t
   | +ok\r
   = command:)"));
}

TEST_F(FailureText, DiffIsColouredBySide) {
  attempt.findings[0].diff = "-old\n+new\n";
  EXPECT_THAT(text({{true}}), HasSubstr("\x1b[1;31m-old\x1b[0m"));
  EXPECT_THAT(text({{true}}), HasSubstr("\x1b[32m+new\x1b[0m"));
}

TEST_F(FailureText, LogsComeLastBehindAGutter) {
  attempt.logs = {{"stdout", "one\n\nthree"}, {"stderr", ""}, {"SETUP make", "done\n"}};
  EXPECT_THAT(text(), EndsWith(R"(numbers'
   = stdout:
   | one
   |
   | three
   = SETUP make:
   | done
)"));
}

TEST_F(FailureText, LongLogKeepsItsFirstAndLastLines) {
  attempt.logs = {{"output", numbered_lines(100)}};
  EXPECT_THAT(text(), HasSubstr("| line 10\n   : [70 lines left out]\n   | line 81\n"));
  EXPECT_THAT(text(), EndsWith("| line 100\n"));
  EXPECT_THAT(text({.uncut = true}), HasSubstr("| line 50\n"));
}

TEST_F(FailureText, OneLineIsNeverReplacedByANoticeOfIt) {
  attempt.logs = {{"output", numbered_lines(31)}};
  EXPECT_THAT(text(), Not(HasSubstr("left out")));
}

TEST_F(FailureText, BytesThatWereNeverKeptAreCountedToo) {
  attempt.logs = {{"output", numbered_lines(11), 1000, numbered_lines(21)}};
  EXPECT_THAT(text(), HasSubstr("| line 10\n   : [1015 bytes left out]\n   | line 2\n"));
  EXPECT_THAT(text({.uncut = true}),
              HasSubstr("| line 11\n   : [1000 bytes left out]\n   | line 1\n"));
}

TEST_F(FailureText, LongLineKeepsBothEnds) {
  attempt.logs = {{"output", "start" + std::string(10000, '.') + "end"}};
  EXPECT_THAT(text(), HasSubstr("| start..."));
  EXPECT_THAT(text(), HasSubstr("... [9608 bytes left out] ..."));
  EXPECT_THAT(text(), EndsWith("...end\n"));
}

TEST_F(FailureText, NoteOfSeveralLinesGetsTheGutter) {
  attempt.command = "cat <<END\n::error no\nEND";
  EXPECT_THAT(text(), HasSubstr(R"(
   = command: | cat <<END
              | ::error no
              | END
)"));
}

TEST_F(FailureText, FindingWithoutAPlaceStartsWithItsKind) {
  attempt.findings = {{"process-leak", {}, "sleep 600 was still running"}};
  EXPECT_EQ(render_findings(result.attempts[0], {}),
            "   process-leak: sleep 600 was still running\n");
}

TEST_F(FailureText, NotesAndLogsLineUpWithAWideLineNumber) {
  const SourceFile file("long.tspec", std::string(999, '\n') + "EXPECT x");
  attempt.findings = {{"check", Span{&file, 999, 1007}, "no"}};
  attempt.command = "true";
  attempt.logs = {{"output", "y\n"}};
  EXPECT_THAT(text(), EndsWith(R"(
1000 | EXPECT x
     | ^^^^^^^^ no
     = command: true
     = again:   tspec run --id 'sort.sorts numbers'
     = output:
     | y
)"));
}

}  // namespace
}  // namespace tspec::reports

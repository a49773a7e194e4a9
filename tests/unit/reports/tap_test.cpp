// The TAP report: its text, and what Perl's TAP::Parser and prove make of it.
#include "tools/reports/formats.hpp"

#include <gmock/gmock.h>

#include <csignal>

#include "tests/unit/reports/sample_run.hpp"
#include "tests/unit/reports/tool.hpp"

namespace tspec {
namespace {

using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;

class TapReport : public testing::Test {
 protected:
  std::string report() const { return tap_report(sample.run, {}); }

  SampleRun sample;
};

TEST_F(TapReport, HasAPlanDirectivesAndYaml) {
  sample.add(Status::Pass, "a #2").attempts[0].logs = {{"output", "secret"}};
  sample.add_skip("b", "needs root");
  sample.add_failure();
  EXPECT_EQ(report(), R"(TAP version 13
1..3
ok 1 - sort.a \#2
ok 2 - sort.b # SKIP needs root
not ok 3 - sort.sorts numbers
  ---
  status: fail
  message: "no line of the output is this"
  file: "tests/sort.tspec"
  line: 1
  duration_ms: 2.000
  details: |
    FAIL sort.sorts numbers (2 ms)
      --> tests/sort.tspec:3:1
       |
     3 | EXPECT_LINE 9 apples
       | ^^^^^^^^^^^^^^^^^^^^ no line of the output is this
       = nearest, line 1: "9 apples."
       = command: printf '9 apples.\n' | sort
       = again:   tspec run --id 'sort.sorts numbers'
  ...
)");
}

TEST_F(TapReport, CancelledTestIsNotOk) {
  sample.add_never_started("a");
  sample.run.signal = SIGINT;
  EXPECT_THAT(report(), HasSubstr("\nnot ok 1 - sort.a\n  ---\n  status: cancelled\n"));
  EXPECT_THAT(report(), EndsWith("  ...\n# interrupted by SIGINT\n"));
}

TEST_F(TapReport, NameHoldsNoDirectiveEvenForAConsumerThatIgnoresEscapes) {
  sample.add(Status::Fail, "a # TODO b #sKiP");
  EXPECT_THAT(report(), HasSubstr(R"(not ok 1 - sort.a \\x23 TODO b \\x23sKiP)"));
}

TEST_F(TapReport, HostileBytesAreEscapes) {
  sample.add_hostile(Status::Fail);
  sample.add_hostile(Status::Skip);
  EXPECT_TRUE(is_visible(report()));
  EXPECT_THAT(report(), Not(HasSubstr("##")));
}

class TapInPerl : public TapReport {
 protected:
  void SetUp() override {
    if (!shell_succeeds("prove --version")) GTEST_SKIP() << "prove is not installed";
  }

  ToolResult prove() const { return run_on_report("prove --norc --exec cat", report()); }

  // A word for each thing that the parser saw, then its complaints.
  std::string parsed() const {
    return run_on_report(R"(perl -MTAP::Parser -0777 -ne '
      my $parser = TAP::Parser->new({tap => $_});
      while (my $item = $parser->next) {
        print $item->is_yaml ? "yaml:" . $item->data->{status}
            : !$item->is_test ? $item->type
            : $item->directive || ($item->is_ok ? "passed" : "failed"), " ";
      }
      print $parser->parse_errors;')",
                         report())
        .output;
  }
};

TEST_F(TapInPerl, PassesAndSkipsSucceed) {
  sample.add_hostile(Status::Pass);
  sample.add_hostile(Status::Skip);
  EXPECT_EQ(parsed(), "version plan passed yaml:pass SKIP yaml:skip ");
  EXPECT_EQ(prove().exit_code, 0) << prove().output;
}

TEST_F(TapInPerl, EmptyRunIsValid) {
  EXPECT_EQ(parsed(), "version plan ");
  EXPECT_EQ(prove().exit_code, 0) << prove().output;
}

TEST_F(TapInPerl, EveryKindOfFailureFailsWithReadableYaml) {
  for (const Status status : {Status::Fail, Status::Timeout, Status::Error, Status::Cancelled}) {
    sample.add_hostile(status);
  }
  sample.add_never_started("late");
  EXPECT_EQ(parsed(),
            "version plan failed yaml:fail failed yaml:timeout failed yaml:error "
            "failed yaml:cancelled failed yaml:cancelled ");
  EXPECT_THAT(prove().output, HasSubstr("Failed 5/5 subtests"));
}

TEST_F(TapInPerl, NoNameExcusesAFailure) {
  for (const char* name : {"a # TODO", "a # SKIP", "a #todo", "a \\# TODO", "a \\\\# TODO",
                           "a #\tTODO", "a ## TODO", "a\nok 2", "a\\"}) {
    sample.run.tests.clear();
    sample.add(Status::Fail, name);
    EXPECT_EQ(parsed(), "version plan failed yaml:fail ") << name;
  }
}

TEST_F(TapInPerl, OnlyUnacceptableFlakinessFails) {
  sample.add_hostile(Status::Suppressed);
  sample.add_hostile(Status::Flaky).marks = {"test.is_new"};
  EXPECT_EQ(parsed(), "version plan TODO yaml:suppressed passed yaml:flaky ");
  EXPECT_EQ(prove().exit_code, 0) << prove().output;
  sample.run.tests[1].is_unacceptably_flaky = true;
  EXPECT_THAT(prove().output, HasSubstr("Failed 1/2 subtests"));
}

TEST_F(TapInPerl, SkipCarriesItsMarks) {
  sample.add_skip("a", "disabled").marks = {"test.is_new"};
  EXPECT_THAT(report(), HasSubstr("  tags:\n    test.is_new: true\n"));
  EXPECT_EQ(parsed(), "version plan SKIP yaml:skip ");
}

TEST_F(TapReport, PassingOutputIsThereOnlyOnRequest) {
  AttemptResult& attempt = sample.add(Status::Pass, "a").attempts[0];
  attempt.logs = {{"output", "secret"}};
  attempt.context = {{"process-leak", {}, "sleep ran on"}};
  EXPECT_THAT(report(), HasSubstr("sleep ran on"));
  EXPECT_THAT(report(), Not(HasSubstr("secret")));
  EXPECT_THAT(tap_report(sample.run, {.includes_passing_output = true}), HasSubstr("secret"));
}

}  // namespace
}  // namespace tspec

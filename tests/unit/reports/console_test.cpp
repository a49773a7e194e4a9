// What the console writes for each event, as plain lines and on a terminal.
#include "tools/reports/console.hpp"

#include <gmock/gmock.h>

#include <utility>
#include <vector>

#include "base/strings.hpp"
#include "tests/unit/reports/sample_run.hpp"

namespace tspec {
namespace {

using enum Status;
using testing::AllOf;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

constexpr std::string_view kErase = "\r\x1b[K";

class ConsoleOutput : public testing::Test {
 protected:
  // Plays the whole sample run, and gives each write.
  std::vector<std::string> writes(ConsoleOptions options = {}) const {
    std::vector<std::string> written;
    Console console([&](std::string_view text) { written.emplace_back(text); }, std::move(options));
    console.run_started(sample.run.tests.size(), 1);
    for (const TestResult& result : sample.run.tests) {
      console.test_started(result.test);
      console.tick();
      console.test_finished(result);
    }
    console.run_finished(sample.run);
    console.tick();
    return written;
  }

  // What stays on a terminal. A progress line that was not erased would show in it.
  std::string screen(ConsoleOptions options = {}) const {
    const std::string all = join(writes(std::move(options)), "");
    std::string kept;
    for (const std::string_view part : split(all, kErase)) {
      kept.erase(kept.rfind('\n') + 1);
      kept += part;
    }
    return kept;
  }

  SampleRun sample;
};

TEST_F(ConsoleOutput, PlainOutputIsOneWriteForEachTest) {
  sample.add(Status::Pass, "a");
  sample.add_skip("b", "needs root");
  sample.add_failure();
  EXPECT_THAT(writes(), ElementsAre("PASS sort.a (2 ms)\n", "SKIP sort.b: needs root\n",
                                    StartsWith("FAIL sort.sorts numbers (2 ms)\n  --> "),
                                    EndsWith("\n1 passed, 1 failed, 1 skipped\n")));
}

TEST_F(ConsoleOutput, OnlyVerboseShowsWhatAPassDid) {
  AttemptResult& attempt = sample.add(Status::Pass, "a").attempts[0];
  attempt.command = "echo hi";
  attempt.logs = {{"output", "hi\n"}};
  EXPECT_EQ(writes()[0], "PASS sort.a (2 ms)\n");
  EXPECT_EQ(writes({.verbose = true})[0],
            "PASS sort.a (2 ms)\n   = command: echo hi\n   = output:\n   | hi\n\n");
}

TEST_F(ConsoleOutput, CancelledTestShowsItsFindings) {
  sample.add(Status::Cancelled, "a").attempts[0].findings = {{"cleanup", {}, "exited with 1"}};
  EXPECT_EQ(writes()[0], "CANCELLED sort.a (2 ms)\n   cleanup: exited with 1\n\n");
}

TEST_F(ConsoleOutput, AnnouncedStartsLeaveTheTerminalToTheTest) {
  sample.add(Status::Pass, "a");
  EXPECT_THAT(writes({.live = true, .announce_starts = true}),
              ElementsAre("START sort.a\n", "PASS sort.a (2 ms)\n", Not(HasSubstr("\r"))));
}

TEST_F(ConsoleOutput, LiveRunLeavesEverythingButPassesAndProgress) {
  sample.add(Status::Pass, "a");
  sample.add_skip("b", "needs root");
  sample.add_failure();
  EXPECT_EQ(writes({.live = true})[0], std::string(kErase) + "[0/3 0:00] 0 passed");
  EXPECT_EQ("PASS sort.a (2 ms)\n" + screen({.live = true}), screen());
  EXPECT_EQ(screen({.live = true, .verbose = true}), screen({.verbose = true}));
}

TEST_F(ConsoleOutput, ProgressIsErasedBeforeTheSummary) {
  sample.add(Status::Pass, "a");
  EXPECT_EQ(screen({.live = true}), "Took 0 ms\n1 passed, 0 failed, 0 skipped\n");
}

TEST_F(ConsoleOutput, ProgressFitsTheTerminalOrEightyColumns) {
  EXPECT_EQ(writes({.live = true, .columns = [] { return 10; }})[0],
            std::string(kErase) + "[0/0 0...");
  EXPECT_THAT(writes({.live = true, .columns = [] { return 0; }})[0], EndsWith("0 passed"));
}

TEST_F(ConsoleOutput, NothingFromATestIsRawOrPassesForACommandOrASummary) {
  for (const Status status : {Status::Pass, Status::Fail, Status::Timeout, Status::Error,
                              Status::Skip, Status::Cancelled, Status::Flaky, Status::Suppressed}) {
    sample.add_hostile(status);
  }
  for (const bool verbose : {false, true}) {
    const std::string text = join(writes({.verbose = verbose, .announce_starts = true}), "");
    EXPECT_TRUE(is_visible(text));
    EXPECT_THAT(text, HasSubstr("\\x1b[31m"));
    EXPECT_THAT(text, Not(HasSubstr("##")));
    for (const std::string_view line : split(text, "\n")) {
      EXPECT_FALSE(trim(line).starts_with("::") || trim(line).starts_with("9 passed")) << line;
    }
  }
}

TEST_F(ConsoleOutput, FlakyTestShowsItsFirstFailure) {
  sample.add_repeated(Flaky, "a", {Pass, Fail, Timeout, Pass}).remarks = {"retried"};
  EXPECT_THAT(writes()[0],
              AllOf(StartsWith("FLAKY sort.a (8 ms, 2 of 4 attempts failed)\n"),
                    HasSubstr("retried\n"), HasSubstr("attempt 2\n"), HasSubstr("cause 2"),
                    Not(HasSubstr("cause 3")), Not(HasSubstr("again"))));
  EXPECT_THAT(screen(), EndsWith("Flaky:\n  - sort.a (2 of 4 attempts failed)\nTook 0 ms\n1 "
                                 "passed, 0 failed, 0 skipped\n"));
}

TEST_F(ConsoleOutput, FlakyTestThatFailsTheRunIsAFullFailure) {
  sample.add_repeated(Flaky, "a", {Fail, Pass}).is_unacceptably_flaky = true;
  EXPECT_THAT(writes()[0],
              AllOf(HasSubstr(", fails the run)\n"), HasSubstr("again"), HasSubstr("| printed 1")));
  EXPECT_THAT(screen(), AllOf(HasSubstr("Failed:\n  - sort.a"),
                              EndsWith("\n0 passed, 1 failed, 0 skipped\n")));
}

TEST_F(ConsoleOutput, SuppressedTestIsShownButNotCounted) {
  sample.add_repeated(Suppressed, "a", {Fail}).remarks = {"quarantined: races"};
  EXPECT_THAT(writes()[0], AllOf(StartsWith("SUPPRESSED sort.a (2 ms, not counted)\n"),
                                 HasSubstr("quarantined: races"), HasSubstr("cause 1")));
  EXPECT_THAT(screen(), EndsWith("not counted):\n  - sort.a (quarantined: races)\nTook 0 ms\n0 "
                                 "passed, 0 failed, 0 skipped\n"));
}

TEST_F(ConsoleOutput, DetailsComeFromTheAttemptThatGaveTheStatus) {
  sample.add_repeated(Timeout, "a", {Fail, Timeout, Cancelled});
  EXPECT_THAT(writes()[0], AllOf(HasSubstr("cause 2"), HasSubstr("| printed 2")));
}

TEST_F(ConsoleOutput, PassShowsRemarksAndTheContextOfEveryAttemptOnce) {
  TestResult& result = sample.add_repeated(Pass, "a", {Pass, Pass, Pass});
  result.remarks = {"FLAKY has expired"};
  result.attempts[0].context = result.attempts[1].context = {{"process-leak", {}, "sleep ran on"}};
  EXPECT_THAT(screen({.live = true}), StartsWith(R"(PASS sort.a (6 ms, 3 attempts)
   = remark:  FLAKY has expired
   = context: process-leak, recorded but not enforced
   process-leak: sleep ran on

)"));
}

TEST_F(ConsoleOutput, PropertyShowsItsFiguresAndLabelsByShare) {
  sample.add(Pass, "a").attempts[0].property = {.examples = 8,
                                                .seed = 7,
                                                .labels = {{"empty", 2}, {"long", 6}},
                                                .counterexamples = {R"({"n":3})"},
                                                .unreadable = {"old.json"}};
  EXPECT_THAT(writes()[0],
              AllOf(StartsWith("PASS sort.a (2 ms, 8 examples, seed 7)\n"),
                    testing::ContainsRegex("75.0% long\n.*25.0% empty\n"),
                    HasSubstr(R"(falsified by: {"n":3})"), HasSubstr("old.json is damaged")));
}

TEST_F(ConsoleOutput, FlakyPropertyShowsTheSeedThatFailed) {
  TestResult& result = sample.add_repeated(Flaky, "a", {Fail, Pass});
  result.attempts[0].property = {.examples = 1, .seed = 7};
  result.attempts[1].property = {.examples = 100, .seed = 8};
  EXPECT_THAT(writes()[0], HasSubstr("1 example passed, seed 7"));
}

}  // namespace
}  // namespace tspec

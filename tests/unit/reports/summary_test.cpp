// The lines that end a run.
#include "tools/reports/failure.hpp"

#include <gmock/gmock.h>

#include <csignal>

#include "tests/unit/reports/sample_run.hpp"

namespace tspec::reports {
namespace {

using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;

class Summary : public testing::Test {
 protected:
  std::string text(bool skips_fail = false) const {
    return render_summary(sample.run, skips_fail, {});
  }
  std::string coloured(bool skips_fail = false) const {
    return render_summary(sample.run, skips_fail, {true});
  }

  SampleRun sample;
};

TEST_F(Summary, CountsSkipsByReasonAndListsFailures) {
  sample.add(Status::Pass, "a");
  sample.add_skip("b", "needs git");
  sample.add_skip("c", "needs root");
  sample.add_skip("d", "needs root");
  sample.add(Status::Timeout, "e");
  sample.add(Status::Error, "f");
  sample.add_never_started("g");
  sample.run.seconds = 1.5;
  EXPECT_EQ(text(true), R"(Skipped:
  - 2 tests: needs root
  - 1 test: needs git
Failed:
  - sort.e
  - sort.f
1 test cancelled after a failure
Skips fail this run (--no-skips)
Took 1.50 s
1 passed, 2 failed, 3 skipped
)");
}

TEST_F(Summary, ListsAreBounded) {
  for (int i = 0; i < 100; ++i) {
    sample.add(Status::Fail, std::to_string(i));
    sample.add_skip("skip " + std::to_string(i), "reason " + std::to_string(i));
  }
  EXPECT_THAT(text(), HasSubstr("  and 90 tests for other reasons\n"));
  EXPECT_THAT(text(), HasSubstr("  - sort.19\n  and 80 more\n"));
}

TEST_F(Summary, FlakyAndSuppressedListsAreBoundedAndNotGreen) {
  for (int i = 0; i < 25; ++i) {
    sample.add_repeated(Status::Flaky, "f", {Status::Fail, Status::Pass});
    sample.add_repeated(Status::Suppressed, "s", {Status::Fail});
  }
  EXPECT_THAT(text(), HasSubstr("  - sort.s\n  and 5 more\nFlaky:\n"));
  EXPECT_THAT(text(), HasSubstr("failed)\n  and 5 more\nTook"));
  EXPECT_THAT(coloured(), EndsWith("\x1b[33m25 passed, 0 failed, 0 skipped\x1b[0m\n"));
}

TEST_F(Summary, NamesTheSignalWhetherOrNotItCancelledATest) {
  sample.run.signal = SIGINT;
  EXPECT_THAT(text(), HasSubstr("Interrupted by SIGINT\n"));
  sample.add_never_started("a");
  sample.add(Status::Cancelled, "b");
  EXPECT_EQ(text(), "2 tests cancelled by SIGINT\nTook 0 ms\n0 passed, 0 failed, 0 skipped\n");
}

TEST_F(Summary, BlamesSkipsOnlyWhenSomeFailTheRun) {
  EXPECT_THAT(text(true), Not(HasSubstr("--no-skips")));
  sample.add_skip("a", "needs root");
  EXPECT_THAT(text(false), Not(HasSubstr("--no-skips")));
}

TEST_F(Summary, LastLineIsPaintedWholeAndGreenOnlyForACompletePass) {
  sample.add_skip("a", "needs root");
  EXPECT_THAT(coloured(), EndsWith("\n\x1b[33m0 passed, 0 failed, 1 skipped\x1b[0m\n"));
  sample.add(Status::Pass, "b");
  EXPECT_THAT(coloured(), EndsWith("\n\x1b[32m1 passed, 0 failed, 1 skipped\x1b[0m\n"));
  EXPECT_THAT(coloured(true), EndsWith("\n\x1b[1;31m1 passed, 0 failed, 1 skipped\x1b[0m\n"));
  sample.add_never_started("c");
  EXPECT_THAT(coloured(), EndsWith("\n\x1b[33m1 passed, 0 failed, 1 skipped\x1b[0m\n"));
  sample.add(Status::Fail, "d");
  EXPECT_THAT(coloured(), EndsWith("\n\x1b[1;31m1 passed, 1 failed, 1 skipped\x1b[0m\n"));
}

}  // namespace
}  // namespace tspec::reports

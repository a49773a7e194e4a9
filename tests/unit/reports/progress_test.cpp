// The progress line, against a clock that the test moves.
#include "tools/reports/progress.hpp"

#include <gmock/gmock.h>

#include "tests/unit/reports/sample_run.hpp"

namespace tspec::reports {
namespace {

using std::chrono::milliseconds;
using std::chrono::seconds;
using testing::EndsWith;

class Progress : public testing::Test {
 protected:
  Progress() { progress.run_started(5, start); }

  TestResult begin(const std::string& name, Status status = Status::Pass, seconds after = {}) {
    const TestResult& result = sample.add(status, name);
    progress.test_started(result.test, start + after);
    return result;
  }

  std::string line(std::size_t columns = 80, seconds after = {}) {
    return progress.draw(columns, start + after).substr(std::string_view("\r\x1b[K").size());
  }

  const ProgressLine::Clock::time_point start{seconds(1000)};
  SampleRun sample;
  ProgressLine progress;
};

TEST_F(Progress, ShowsCountsTimeAndTheLongestRunningTest) {
  const TestResult first = begin("first", Status::Fail);
  const TestResult second = begin("second", Status::Pass, seconds(10));
  progress.test_finished(begin("third", Status::Skip, seconds(20)));
  EXPECT_EQ(line(80, seconds(65)), "[1/5 1:05] 0 passed, 1 skipped; 1:05 sort.first");
  progress.test_finished(first);
  EXPECT_EQ(line(80, seconds(65)), "[2/5 1:05] 0 passed, 1 failed, 1 skipped; 0:55 sort.second");
  progress.test_finished(second);
  EXPECT_EQ(line(80, seconds(65)), "[3/5 1:05] 1 passed, 1 failed, 1 skipped");
}

TEST_F(Progress, NeverReachesTheLastColumn) {
  begin(std::string(200, 'x'));
  for (std::size_t columns = 1; columns < 100; ++columns) {
    EXPECT_EQ(line(columns).size(), columns - 1);
  }
}

TEST_F(Progress, LeavesRoomForWideCharacters) {
  begin("日本語日本語日本語");
  EXPECT_EQ(line(42), "[0/5 0:00] 0 passed; 0:00 sort.日本語...");
}

TEST_F(Progress, ShowsNamesOnOneVisibleLine) {
  begin("a\nb\t\x1b");
  EXPECT_THAT(line(), EndsWith(R"(sort.a\nb\t\x1b)"));
}

TEST_F(Progress, IsDueTwentyTimesASecondEvenWhenErased) {
  EXPECT_TRUE(progress.is_due(start));
  line();
  progress.erase();
  EXPECT_FALSE(progress.is_due(start + milliseconds(49)));
  EXPECT_TRUE(progress.is_due(start + milliseconds(50)));
}

TEST_F(Progress, ErasesOnlyWhatItDrew) {
  EXPECT_EQ(progress.erase(), "");
  line();
  EXPECT_EQ(progress.erase(), "\r\x1b[K");
  EXPECT_EQ(progress.erase(), "");
}

}  // namespace
}  // namespace tspec::reports

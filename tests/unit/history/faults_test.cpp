// History under other runs, kills, damage, and disks that refuse it.
#include <fcntl.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <map>

#include "base/descriptor.hpp"
#include "tests/unit/history/fixture.hpp"

namespace tspec {
namespace {

namespace fs = std::filesystem;
using enum Status;
using testing::Each;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr std::size_t kPage = 4096;

class Faults : public WithHistory {
 protected:
  // The process exits with its number of warnings.
  pid_t start(const std::function<void()>& work) {
    const pid_t pid = checked(fork(), "fork");
    if (pid != 0) return pid;
    warnings.clear();
    work();
    _exit(testing::Test::HasFailure() ? 99 : static_cast<int>(warnings.size()));
  }

  static int finish(pid_t pid) {
    int status = 0;
    waitpid(pid, &status, 0);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
  }

  // Ten runs of 500 failures, all in the database and none in its log.
  std::string fill() {
    for (int time = 1; time <= 10; ++time) record(time, many(500, Fail));
    execute("PRAGMA wal_checkpoint(TRUNCATE)");
    return read(file);
  }

  std::size_t kept_results() {
    std::size_t count = 0;
    for (const Record& kept : history.records()) count += kept.failed;
    return count;
  }

  std::map<std::string, std::string> files() const {
    std::map<std::string, std::string> contents;
    for (const auto& entry : fs::directory_iterator(path(".tspec"))) {
      contents[entry.path()] = read(entry.path().string());
    }
    return contents;
  }
};

TEST_F(Faults, RunsAtOnceLoseNothing) {
  std::vector<pid_t> runs;
  runs.reserve(4);
  for (int process = 0; process < 4; ++process) {
    runs.push_back(start([&] {
      for (int i = 0; i < 25; ++i) {
        EXPECT_TRUE(history.latest());
        record(process * 100 + i, many(200, Fail));
      }
    }));
  }
  for (const pid_t pid : runs) EXPECT_EQ(finish(pid), 0);
  EXPECT_EQ(kept_results(), 4 * 25 * 200);
}

// The kernel ends the writer in the very write that crosses the limit, so that no timing is needed.
TEST_F(Faults, AKillInMidWriteLosesOnlyThatRun) {
  fill();
  int kills = 0;
  for (rlim_t limit = 1000;; limit += 3001) {
    const int status = finish(start([&] {
      const rlimit size{limit, limit};
      setrlimit(RLIMIT_FSIZE, &size);
      std::signal(SIGXFSZ, [](int) { raise(SIGKILL); });
      record(11, many(500, Pass));
    }));
    if (status == 0) break;
    ASSERT_EQ(status, -SIGKILL);
    ++kills;
    ASSERT_TRUE(has_failed("suite::test 0"));
    ASSERT_THAT(history.records(), Each(Field(&Record::runs, 10)));
  }
  EXPECT_GT(kills, 5);
  EXPECT_THAT(history.records(), Each(Field(&Record::runs, 11)));
  EXPECT_EQ(kept_results(), 5000);
  EXPECT_THAT(warnings, IsEmpty());
}

TEST_F(Faults, AKillDuringARepairIsFinishedByTheNextRun) {
  fill();
  fs::rename(file, file + ".next");
  EXPECT_EQ(kept_results(), 5000);
}

TEST_F(Faults, AFullDiskIsAWarning) {
  fill();
  const pid_t pid = start([&] {
    const rlimit size{9000, 9000};
    setrlimit(RLIMIT_FSIZE, &size);
    std::signal(SIGXFSZ, SIG_IGN);
    record(11, many(500, Pass));
  });
  EXPECT_EQ(finish(pid), 1);
  EXPECT_TRUE(has_failed("suite::test 0"));
  EXPECT_EQ(kept_results(), 5000);
  EXPECT_THAT(warnings, IsEmpty());
}

TEST_F(Faults, WaitingForALockEnds) {
  record(1, {{"a", Fail}});
  Descriptor lock(open(path(".tspec/history.lock").c_str(), O_RDWR));
  ASSERT_EQ(flock(lock.get(), LOCK_EX), 0);
  EXPECT_EQ(finish(start([&] { record(2, {{"a", Pass}}); })), 1);
  lock.close();
  EXPECT_TRUE(has_failed("a"));
}

TEST_F(Faults, GarbageIsSetAsideEachTime) {
  int count = 0;
  for (const std::string& garbage : {std::string(9000, 'x'), std::string("short"), std::string()}) {
    replace_file(file, garbage);
    fs::remove(file + "-wal");
    EXPECT_EQ(finish(start([&] { EXPECT_FALSE(history.latest()); })), 1);
    EXPECT_EQ(read(fmt::format("{}.damaged-{}", file, ++count)), garbage);
    record(count, {{"a", Fail}});
    EXPECT_TRUE(has_failed("a"));
  }
  EXPECT_THAT(warnings, IsEmpty());
}

TEST_F(Faults, ATruncatedFileKeepsItsStart) {
  const std::string whole = fill();
  const std::string half = whole.substr(0, whole.size() * 3 / 4 / kPage * kPage);
  replace_file(file, half);
  EXPECT_EQ(finish(start([&] { EXPECT_FALSE(history.latest()); })), 1);
  EXPECT_EQ(read(file + ".damaged-1"), half);
  EXPECT_GT(kept_results(), 2000);
  EXPECT_TRUE(has_failed("suite::test 0"));
}

TEST_F(Faults, ADamagedLogDoesNotBringBackAnOlderPass) {
  record(1, {{"a", Pass}});
  const auto first_run_ends = fs::file_size(file + "-wal");
  record(2, {{"a", Fail}});
  fs::resize_file(file + "-wal", first_run_ends + 100);
  EXPECT_EQ(finish(start([&] { EXPECT_FALSE(history.latest()); })), 1);
  EXPECT_EQ(fs::file_size(file + ".damaged-1-wal"), first_run_ends + 100);
  EXPECT_THAT(history.records(), ElementsAre(Field(&Record::runs, 1)));
}

TEST_F(Faults, DeletingTheFileStartsAfresh) {
  record(1, {{"a", Fail}});
  fs::remove(file);
  record(2, {{"b", Pass}});
  EXPECT_THAT(history.records(), ElementsAre(Field(&Record::id, "b")));
  EXPECT_THAT(warnings, IsEmpty());
}

TEST_F(Faults, NoBadPageLosesAFailure) {
  const std::string whole = fill();
  int heavy_losses = 0;
  for (std::size_t at = kPage; at < whole.size(); at += kPage) {
    SCOPED_TRACE(at / kPage);
    fs::remove_all(path(".tspec"));
    const std::string damaged = std::string(whole).replace(at, kPage, kPage, '\xAA');
    create_file(file, damaged, 0644);
    const pid_t reader = start([&] {
      const bool is_whole = history.latest().has_value();
      EXPECT_EQ(is_whole, warnings.empty());
      history.records();
      record(11, {{"later", Fail}});
    });
    ASSERT_EQ(finish(reader), 1);
    EXPECT_EQ(read(file + ".damaged-1"), damaged);
    heavy_losses += kept_results() < 4500 ? 1 : 0;
    const LatestById latest = history.latest().value();
    EXPECT_EQ(latest.size(), 501);
    for (const auto& [id, test] : latest) ASSERT_TRUE(test.has_failed) << id;
  }
  EXPECT_LE(heavy_losses, 1) << "only the page that leads to all results may cost that much";
}

TEST_F(Faults, AReadOnlyCheckoutIsReadAndNeverWritten) {
  record(1, {{"a", Fail}});
  for (const std::string& locked : {folder, path(".tspec")}) {
    const auto before = files();
    chmod(locked.c_str(), 0555);
    const pid_t pid = start([&] {
      record(2, {{"a", Pass}});
      EXPECT_TRUE(has_failed("a"));
      EXPECT_THAT(warnings, ElementsAre(HasSubstr("read-only")));
    });
    EXPECT_EQ(finish(pid), 1);
    chmod(locked.c_str(), 0755);
    EXPECT_EQ(files(), before);
    execute("PRAGMA wal_checkpoint(TRUNCATE)");  // the next round has no log
  }
}

TEST_F(Faults, AReadOnlyRootWithoutHistoryIsSilent) {
  chmod(folder.c_str(), 0555);
  EXPECT_EQ(finish(start([&] { record(1, {{"a", Fail}}); })), 0);
  EXPECT_TRUE(fs::is_empty(folder));
}

TEST_F(Faults, APipeInItsPlaceIsAWarning) {
  fs::create_directory(path(".tspec"));
  ASSERT_EQ(mkfifo(file.c_str(), 0644), 0);
  EXPECT_FALSE(history.latest());
  record(1, {{"a", Fail}});
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("no regular file")));
}

}  // namespace
}  // namespace tspec

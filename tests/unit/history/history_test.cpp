// What history stores, imports, drops and gives back.
#include "tests/unit/history/fixture.hpp"
#include "tools/history/run.hpp"

namespace tspec {
namespace {

namespace fs = std::filesystem;
using enum Status;
using Imported = History::Imported;
using testing::ElementsAre;
using testing::FieldsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Stored : public WithHistory {
  void TearDown() override {
    EXPECT_THAT(warnings, IsEmpty());
    WithHistory::TearDown();
  }
};

History::Imported import_report(History& history, const std::string& text) {
  return history.import_run(read_json_report("report", text));
}

std::string report(int time, std::string_view id, std::string_view status) {
  return fmt::format(R"({{"format": 1, "run": "run{0}", "started_at": "1970-01-01T00:00:{0:02}Z",
      "tests": [{{"id": "{1}", "status": "{2}",
                  "attempts": [{{"status": "{2}", "seconds": {0}}}]}}]}})",
                     time, id, status);
}

TEST_F(Stored, NothingIsCreatedUntilThereIsSomethingToStore) {
  EXPECT_THAT(history.latest().value(), IsEmpty());
  EXPECT_THAT(history.records(), IsEmpty());
  record(1, {{"a", Skip}, {"b", Cancelled}});
  EXPECT_EQ(import_report(history, report(2, "a", "skip")), Imported::Nothing);
  EXPECT_TRUE(fs::is_empty(folder));
  record(3, {{"a", Pass}});
  EXPECT_EQ(read(".tspec/.gitignore"), "*\n");
}

TEST_F(Stored, HasFailedFollowsTheLatestRunThatRanTheTest) {
  record(1, {{"a", Fail}, {"b", Timeout}, {"c", Error}, {"d", Fail}, {"e", Fail}, {"f", Fail}});
  record(2, {{"a", Skip}, {"b", Cancelled}, {"d", Pass}, {"e", Suppressed}, {"f", Flaky}});
  record(3, {{"g", Flaky}}, true);
  record(4, {{"twice", Fail}, {"twice", Pass}});
  for (const char* id : {"a", "b", "c", "g", "twice"}) EXPECT_TRUE(has_failed(id)) << id;
  for (const char* id : {"d", "e", "f"}) EXPECT_FALSE(has_failed(id)) << id;
  EXPECT_EQ(history.latest()->at("d").seconds, 2);
}

TEST_F(Stored, RecordsCountOutcomes) {
  int time = 0;
  for (const Status status : {Pass, Fail, Flaky, Suppressed, Pass, Skip, Pass}) {
    record(++time, {{"a", status}});
  }
  EXPECT_THAT(history.records(),
              ElementsAre(FieldsAre("a", 6, 1, 2, 2, 2, ElementsAre(1, 3, 5, 7))));
}

TEST_F(Stored, ImportsTakeTheirPlaceInTimeAndLeaveHasFailedAlone) {
  record(5, {{"a\r", Fail}});
  EXPECT_EQ(import_report(history, report(9, R"(a\\r)", "pass")), Imported::Added);
  EXPECT_EQ(import_report(history, report(1, R"(a\\r)", "pass")), Imported::Added);
  EXPECT_EQ(import_report(history, report(2, "b", "fail")), Imported::Added);
  EXPECT_EQ(import_report(history, report(2, "b", "fail")), Imported::AlreadyKnown);
  EXPECT_EQ(import_report(history, report(5, "b", "fail")), Imported::AlreadyKnown);
  EXPECT_TRUE(has_failed("a\\r"));
  EXPECT_FALSE(has_failed("b"));
  EXPECT_THAT(history.records(), ElementsAre(FieldsAre("a\\r", 3, 0, 1, 2, 1, ElementsAre(1, 9)),
                                             FieldsAre("b", 1, 0, 1, 0, 0, IsEmpty())));
}

TEST_F(Stored, BadReportsAreRefused) {
  const auto with = [](std::string_view from, const std::string& to) {
    std::string text = report(7, "a", "pass");
    return text.replace(text.find(from), from.size(), to);
  };
  const std::string deep = std::string(200'000, '[') + std::string(200'000, ']');
  for (const std::string& text : std::vector<std::string>{
           "", "null", "{}", "\xff", deep, with("1,", "2,"), with("1,", deep + ","),
           with("run7", ""), with("seconds", "x"), with("started_at", "x"), with("01-01", "02-30"),
           with("Z", "Z "), with("pass", "won"), with("\"a\"", "3"), with(": 7", ": -1"),
           with(": 7", ": 1e999"), with("[{", "[3, {"), with("]}]", "]}, {}]")}) {
    EXPECT_THROW(import_report(history, text), std::invalid_argument) << text.substr(0, 200);
  }
  EXPECT_TRUE(fs::is_empty(folder));
}

TEST_F(Stored, OldRunsGoWithTestsThatOnlyTheyHadAndTheFileStopsGrowing) {
  const int most = history::kMostRuns;
  const auto size = [&] { return fs::file_size(file); };
  record(100, {{"gone", Fail}, {"a", Fail}});
  for (int i = 1; i <= most; ++i) record(100 + i, {{"a", Pass}, {fmt::format("b{}", i), Pass}});
  EXPECT_FALSE(history.latest()->contains("gone"));
  EXPECT_EQ(history.records().front().runs, most);
  EXPECT_EQ(import_report(history, report(1, "old", "pass")), Imported::NotStored);
  const auto full = size();
  for (int i = most + 1; i <= 2 * most; ++i) record(100 + i, {{fmt::format("b{}", i), Pass}});
  EXPECT_EQ(history.latest()->size(), most);
  EXPECT_LT(size(), full * 3 / 2);
  EXPECT_LT(fs::file_size(file + "-wal"), 2 << 20);
  record(1, {{"clock set back", Fail}});
  EXPECT_TRUE(has_failed("clock set back"));
}

TEST_F(Stored, ResultsAreBoundedToo) {
  const Tests tests = many(history::kMostResults / 20, Pass);
  for (int time = 1; time <= 21; ++time) record(time, tests);
  const Record first = history.records().at(0);
  EXPECT_EQ(first.runs, 20);
  EXPECT_EQ(first.seconds.front(), 2);
}

// Users have such files, so this text never changes.
TEST_F(Stored, VersionOneOpensWhole) {
  execute(R"(
    PRAGMA journal_mode = WAL;
    PRAGMA user_version = 1;
    CREATE TABLE runs (key INTEGER PRIMARY KEY, id TEXT UNIQUE, started_at INTEGER NOT NULL,
                       is_imported INTEGER NOT NULL, results INTEGER NOT NULL);
    CREATE TABLE tests (key INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, seconds REAL NOT NULL,
                        has_failed INTEGER NOT NULL, results INTEGER NOT NULL);
    CREATE TABLE results (run INTEGER NOT NULL, test INTEGER NOT NULL, outcome INTEGER NOT NULL,
                          seconds REAL NOT NULL, PRIMARY KEY (run, test)) WITHOUT ROWID;
    INSERT INTO runs VALUES (1, 'run20', 20, 0, 2), (2, 'run10', 10, 1, 1);
    INSERT INTO tests VALUES (1, 'a', 2.5, 1, 2), (2, 'b', 0.5, 0, 1);
    INSERT INTO results VALUES (1, 1, 2, 2.5), (1, 2, 1, 0.5), (2, 1, 0, 1.5);)");
  EXPECT_THAT(history.latest()->at("a"), FieldsAre(2.5, true));
  EXPECT_EQ(import_report(history, report(10, "a", "pass")), Imported::AlreadyKnown);
  record(30, {{"b", Pass}});
  EXPECT_THAT(history.records(), ElementsAre(FieldsAre("a", 2, 0, 1, 1, 0, ElementsAre(1.5)),
                                             FieldsAre("b", 2, 1, 0, 0, 1, ElementsAre(0.5, 30))));
}

TEST_F(Stored, ALaterVersionIsLeftAlone) {
  execute("PRAGMA user_version = 2; CREATE TABLE other (a)");
  const std::string before = read(file);
  EXPECT_FALSE(history.latest());
  record(1, {{"a", Pass}});
  EXPECT_EQ(read(file), before);
  EXPECT_THAT(std::exchange(warnings, {}), ElementsAre(HasSubstr("later version")));
}

TEST_F(Stored, TheRootMayHaveAnyName) {
  History odd(path("a?b#c%41 d"), [](const std::string& text) { ADD_FAILURE() << text; });
  EXPECT_EQ(import_report(odd, report(1, "a", "pass")), Imported::Added);
  EXPECT_TRUE(odd.latest().value().contains("a"));
}

}  // namespace
}  // namespace tspec

#include "tools/history/tables.hpp"

namespace tspec::history {
namespace {

// Results are in the order of their runs, so adding or dropping a run touches few pages.
constexpr const char* kSchema = R"(
CREATE TABLE runs (key INTEGER PRIMARY KEY, id TEXT UNIQUE, started_at INTEGER NOT NULL,
                   is_imported INTEGER NOT NULL, results INTEGER NOT NULL);
CREATE TABLE tests (key INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, seconds REAL NOT NULL,
                    has_failed INTEGER NOT NULL, results INTEGER NOT NULL);
CREATE TABLE results (run INTEGER NOT NULL, test INTEGER NOT NULL, outcome INTEGER NOT NULL,
                      seconds REAL NOT NULL, PRIMARY KEY (run, test)) WITHOUT ROWID;
)";

void add_results(Database& database, const Run& run, std::int64_t run_key) {
  Statement find = database.prepare("SELECT key FROM tests WHERE id = ?");
  Statement insert = database.prepare("INSERT INTO tests VALUES (NULL, ?, ?, ?, 1)");
  Statement update = database.prepare(
      "UPDATE tests SET results = results + 1, seconds = iif(?1, seconds, ?2),"
      " has_failed = iif(?1, has_failed, ?3) WHERE key = ?4");
  Statement append = database.prepare("INSERT INTO results VALUES (?, ?, ?, ?)");
  for (const auto& [id, entry] : run.entries) {
    const std::optional seconds = entry.seconds;
    std::int64_t key = 0;
    if (find.with(id).step()) {
      key = find.integer(0);
      update.with(run.is_imported, seconds, entry.fails_run, key).step();
    } else {
      insert.with(id, seconds, entry.fails_run).step();
      key = database.last_key();
    }
    append.with(run_key, key, static_cast<std::int64_t>(entry.outcome), seconds).step();
  }
}

bool is_overfull(Database& database) {
  const std::int64_t pages =
      database.integer("PRAGMA page_count") - database.integer("PRAGMA freelist_count");
  return database.integer("SELECT count(*) FROM runs") > kMostRuns ||
         database.integer("SELECT total(results) FROM runs") > kMostResults ||
         pages * database.integer("PRAGMA page_size") > kMostBytes;
}

void drop_run(Database& database, std::int64_t key) {
  for (const char* sql :
       {"UPDATE tests SET results = results - 1"
        " WHERE key IN (SELECT test FROM results WHERE run = ?)",
        "DELETE FROM tests WHERE results <= 0 AND key IN (SELECT test FROM results WHERE run = ?)",
        "DELETE FROM results WHERE run = ?", "DELETE FROM runs WHERE key = ?"}) {
    database.prepare(sql).with(key).step();
  }
}

std::optional<std::int64_t> oldest_run(Database& database, std::int64_t spared) {
  Statement oldest =
      database.prepare("SELECT key FROM runs WHERE key != ? ORDER BY started_at, key LIMIT 1");
  if (!oldest.with(spared).step()) return std::nullopt;
  return oldest.integer(0);
}

struct Tracked {
  Record record;
  std::optional<RunStatus> settled;  // of the latest run that was not flaky

  void add(RunStatus outcome, double seconds) {
    ++record.runs;
    record.flaky += outcome == RunStatus::Flaky ? 1 : 0;
    record.failed += outcome == RunStatus::Failed ? 1 : 0;
    record.clean_streak = outcome == RunStatus::Passed ? record.clean_streak + 1 : 0;
    if (outcome != RunStatus::Failed) record.seconds.push_back(seconds);
    if (outcome == RunStatus::Flaky) return;
    record.flips += settled && settled != outcome ? 1 : 0;
    settled = outcome;
  }
};

}  // namespace

void create_tables(Database& database) {
  database.execute(kSchema);
  database.execute("PRAGMA user_version = " + std::to_string(kSchemaVersion));
}

std::int64_t newest_run(Database& database) {
  return database.integer("SELECT max(key) FROM runs");
}

LatestById read_latest(Database& database) {
  LatestById latest;
  Statement tests = database.prepare("SELECT id, seconds, has_failed FROM tests");
  while (tests.step()) latest[tests.text(0)] = {tests.real(1), tests.integer(2) != 0};
  return latest;
}

std::vector<Record> read_records(Database& database) {
  std::unordered_map<std::int64_t, Tracked> tracked;
  Statement runs = database.prepare("SELECT key FROM runs ORDER BY started_at, key");
  Statement results = database.prepare("SELECT test, outcome, seconds FROM results WHERE run = ?");
  while (runs.step()) {
    for (results.with(runs.integer(0)); results.step();) {
      const std::int64_t outcome = results.integer(1);
      if (outcome < 0 || outcome > static_cast<int>(RunStatus::Failed)) throw Damaged("no outcome");
      tracked[results.integer(0)].add(static_cast<RunStatus>(outcome), results.real(2));
    }
  }
  std::vector<Record> records;
  for (Statement tests = database.prepare("SELECT key, id FROM tests ORDER BY id"); tests.step();) {
    Record& record = tracked[tests.integer(0)].record;
    record.id = tests.text(1);
    if (record.runs > 0) records.push_back(std::move(record));
  }
  return records;
}

History::Imported add_run(Database& database, const Run& run) {
  database.execute("BEGIN IMMEDIATE");
  if (database.prepare("SELECT 1 FROM runs WHERE id = ?").with(run.id).step()) {
    database.execute("ROLLBACK");
    return History::Imported::AlreadyKnown;
  }
  database.prepare("INSERT INTO runs VALUES (NULL, nullif(?, ''), ?, ?, ?)")
      .with(run.id, run.started_at, run.is_imported, std::ssize(run.entries))
      .step();
  const std::int64_t key = database.last_key();
  add_results(database, run, key);
  while (is_overfull(database)) {
    // A run made here stays, whatever the clock says. No run has the key 0.
    const auto oldest = oldest_run(database, run.is_imported ? 0 : key);
    if (!oldest) break;
    if (oldest == key) {
      database.execute("ROLLBACK");
      return History::Imported::NotStored;
    }
    drop_run(database, *oldest);
  }
  database.execute("COMMIT");
  return History::Imported::Added;
}

}  // namespace tspec::history

// Copies whatever is still readable from a corrupt history database into a new one.
#include "tools/history/tables.hpp"

#include <fmt/core.h>

#include <vector>

namespace tspec::history {
namespace {

// Lost runs count as the oldest. A test that has failed stays even without its results.
constexpr const char* kMend = R"(
DELETE FROM results WHERE test NOT IN (SELECT key FROM tests) OR outcome NOT IN (0, 1, 2);
INSERT OR IGNORE INTO runs SELECT DISTINCT run, NULL, 0, 0, 0 FROM results;
UPDATE runs SET results = (SELECT count(*) FROM results WHERE run = runs.key);
UPDATE tests SET results = kept.count
  FROM (SELECT test, count(*) AS count FROM results GROUP BY test) AS kept WHERE test = key;
DELETE FROM runs WHERE results = 0;
DELETE FROM tests WHERE results = 0 AND NOT has_failed;
)";

struct Copier {
  Database& from;
  Database& to;

  // `query` gives four columns, and `row` places them. Says whether it got to the end.
  bool copy(const std::string& query, const std::string& row) {
    Statement insert = to.prepare("INSERT OR IGNORE INTO " + row);
    try {
      for (Statement rows = from.prepare(query); rows.step();) {
        if (sqlite3_value_type(rows.value(0)) != SQLITE_INTEGER) continue;
        insert.with(rows.value(0), rows.value(1), rows.value(2), rows.value(3)).step();
      }
      return true;
    } catch (const Damaged&) {
      return false;
    }
  }

  // A scan stops at a bad page, so what lies behind it is read from the other end.
  bool copy_both_ways(const std::string& query, const char* key, const std::string& row) {
    return copy(fmt::format("{} ORDER BY {}", query, key), row) ||
           copy(fmt::format("{} ORDER BY {} DESC", query, key), row);
  }

  std::vector<std::int64_t> copied_runs() {
    std::vector<std::int64_t> keys;
    for (Statement runs = to.prepare("SELECT key FROM runs"); runs.step();) {
      keys.push_back(runs.integer(0));
    }
    return keys;
  }
};

}  // namespace

void salvage(const std::string& damaged_path, Database& fresh) {
  Database damaged(damaged_path, Database::Access::Read);
  // Otherwise SQLite reads nothing of a file that is shorter than its header says.
  damaged.execute("PRAGMA writable_schema = ON");
  Copier copier{damaged, fresh};
  const std::string run = "runs VALUES (?, ?, ?, ?, 0)";
  const std::string test = "tests VALUES (?, ?, ?, ?, 0)";
  const std::string result = "results VALUES (?, ?, ?, ?)";

  copier.copy_both_ways("SELECT key, id, started_at, is_imported FROM runs", "key", run);
  copier.copy_both_ways("SELECT key, id, seconds, has_failed FROM tests", "key", test);
  // The indexes know the ids too. A test known only from there counts as having failed.
  copier.copy_both_ways("SELECT key, id, 0, 0 FROM runs", "id", run);
  copier.copy_both_ways("SELECT key, id, 0, 1 FROM tests", "id", test);
  if (!copier.copy_both_ways("SELECT * FROM results", "run", result)) {
    for (const std::int64_t key : copier.copied_runs()) {
      copier.copy_both_ways(fmt::format("SELECT * FROM results WHERE run = {}", key), "test",
                            result);
    }
  }
  fresh.execute(kMend);
}

}  // namespace tspec::history

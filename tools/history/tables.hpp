// The history database's schema and queries.
#pragma once

#include <string>

#include "tools/history/database.hpp"
#include "tools/history/history.hpp"
#include "tools/history/run.hpp"

namespace tspec::history {

constexpr int kSchemaVersion = 1;

void create_tables(Database& database);

// The key of the run that was added last, or 0.
std::int64_t newest_run(Database& database);
LatestById read_latest(Database& database);
std::vector<Record> read_records(Database& database);

// Adds the run and drops the oldest, in one transaction.
History::Imported add_run(Database& database, const Run& run);

// Copies what is still readable into the empty tables of `fresh`. The damaged file is not changed.
void salvage(const std::string& damaged_path, Database& fresh);

}  // namespace tspec::history

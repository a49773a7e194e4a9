// An SQLite connection and its statements, with exceptions for errors.
#pragma once

#include <sqlite3.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>

namespace tspec::history {

// The database file is corrupt. Any other error is a plain std::runtime_error.
struct Damaged : std::runtime_error {
  using std::runtime_error::runtime_error;
};

class Statement {
 public:
  Statement(sqlite3* connection, const std::string& sql);

  // Resets the statement and binds these parameters.
  template <typename... Values>
  Statement& with(const Values&... values) {
    sqlite3_reset(handle_.get());
    [[maybe_unused]] int index = 0;
    (bind(++index, values), ...);
    return *this;
  }
  // Whether there is another row.
  bool step();

  sqlite3_value* value(int column) const { return sqlite3_column_value(handle_.get(), column); }
  bool is_null(int column) const { return sqlite3_value_type(value(column)) == SQLITE_NULL; }
  std::int64_t integer(int column) const { return sqlite3_column_int64(handle_.get(), column); }
  double real(int column) const { return sqlite3_column_double(handle_.get(), column); }
  std::string text(int column) const;

 private:
  void bind(int index, std::int64_t number);
  void bind(int index, std::optional<double> number);
  void bind(int index, const std::string& text);
  void bind(int index, const sqlite3_value* value);
  void check(int code) const;

  std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> handle_{nullptr, sqlite3_finalize};
};

// Closing it rolls back what was not committed.
class Database {
 public:
  // Read takes no lock and changes no file.
  enum class Access { Read, Write, Create };
  Database(const std::string& path, Access access);

  void execute(const std::string& sql);
  Statement prepare(const std::string& sql) { return {handle_.get(), sql}; }
  // The first value that `sql` gives.
  std::int64_t integer(const std::string& sql);
  std::int64_t last_key() const { return sqlite3_last_insert_rowid(handle_.get()); }

 private:
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle_{nullptr, sqlite3_close_v2};
};

inline std::string log_of(const std::string& path) { return path + "-wal"; }

}  // namespace tspec::history

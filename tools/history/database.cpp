#include "tools/history/database.hpp"

#include <fmt/core.h>

#include <filesystem>

namespace tspec::history {
namespace {

constexpr int kBusyMilliseconds = 1000;

void check_on(sqlite3* connection, int code) {
  if (code == SQLITE_OK || code == SQLITE_ROW || code == SQLITE_DONE) return;
  const std::string message = sqlite3_errmsg(connection);
  // The statements are fixed, so one that does not fit means that the tables have changed.
  if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB || code == SQLITE_ERROR ||
      code == SQLITE_CONSTRAINT) {
    throw Damaged(message);
  }
  throw std::runtime_error(message);
}

std::string uri_of(const std::string& path, Database::Access access) {
  std::string uri = "file://";
  for (const char c : std::filesystem::absolute(path).string()) {
    uri += c == '%' || c == '?' || c == '#' ? fmt::format("%{:02x}", int{c}) : std::string(1, c);
  }
  if (access == Database::Access::Create) return uri + "?mode=rwc";
  if (access == Database::Access::Write) return uri + "?mode=rw";
  // Even a reader creates a missing log, unless the file is said to be immutable.
  const bool has_log = std::filesystem::exists(log_of(path));
  return uri + (has_log ? "?mode=ro&vfs=unix-none" : "?mode=ro&immutable=1");
}

}  // namespace

Statement::Statement(sqlite3* connection, const std::string& sql) {
  sqlite3_stmt* statement = nullptr;
  check_on(connection, sqlite3_prepare_v2(connection, sql.c_str(), -1, &statement, nullptr));
  handle_.reset(statement);
}

void Statement::check(int code) const { check_on(sqlite3_db_handle(handle_.get()), code); }

bool Statement::step() {
  const int code = sqlite3_step(handle_.get());
  check(code);
  return code == SQLITE_ROW;
}

std::string Statement::text(int column) const {
  const unsigned char* bytes = sqlite3_column_text(handle_.get(), column);
  return bytes ? reinterpret_cast<const char*>(bytes) : "";
}

void Statement::bind(int index, std::int64_t number) {
  check(sqlite3_bind_int64(handle_.get(), index, number));
}

void Statement::bind(int index, std::optional<double> number) {
  check(number ? sqlite3_bind_double(handle_.get(), index, *number)
               : sqlite3_bind_null(handle_.get(), index));
}

void Statement::bind(int index, const std::string& text) {
  check(sqlite3_bind_text(handle_.get(), index, text.c_str(), -1, SQLITE_TRANSIENT));
}

void Statement::bind(int index, const sqlite3_value* value) {
  check(sqlite3_bind_value(handle_.get(), index, value));
}

Database::Database(const std::string& path, Access access) {
  sqlite3* connection = nullptr;
  const int code = sqlite3_open_v2(
      uri_of(path, access).c_str(), &connection,
      SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX, nullptr);
  handle_.reset(connection);
  check_on(connection, code);
  sqlite3_busy_timeout(connection, kBusyMilliseconds);
  sqlite3_db_config(connection, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, int{access != Access::Create},
                    nullptr);
  // With this a write-ahead log needs no shared memory, which network file systems lack.
  execute("PRAGMA locking_mode = EXCLUSIVE");
}

void Database::execute(const std::string& sql) {
  check_on(handle_.get(), sqlite3_exec(handle_.get(), sql.c_str(), nullptr, nullptr, nullptr));
}

std::int64_t Database::integer(const std::string& sql) {
  Statement query = prepare(sql);
  return query.step() ? query.integer(0) : 0;
}

}  // namespace tspec::history

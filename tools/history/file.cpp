#include "tools/history/file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <filesystem>
#include <thread>

#include "tools/history/tables.hpp"

namespace tspec::history {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

constexpr auto kLongestWait = 5s;
// Every connection reads the whole log, and every shortening costs several syncs.
constexpr std::uintmax_t kLongestLog = 1 << 20;

Descriptor take_lock(const std::string& path, bool is_shared) {
  const int flags = (is_shared ? O_RDONLY : O_RDWR | O_CREAT) | O_CLOEXEC | O_NONBLOCK | O_NOFOLLOW;
  const int fd = open(path.c_str(), flags, 0666);
  if (fd < 0 && is_shared && errno == ENOENT) return {};
  Descriptor lock(checked(fd, "cannot open its lock"));
  const auto deadline = std::chrono::steady_clock::now() + kLongestWait;
  while (flock(fd, (is_shared ? LOCK_SH : LOCK_EX) | LOCK_NB) != 0) {
    if (errno != EWOULDBLOCK && errno != EINTR) checked(-1, "cannot lock it");
    if (std::chrono::steady_clock::now() > deadline) {
      throw std::runtime_error("another process keeps it locked");
    }
    std::this_thread::sleep_for(2ms);
  }
  return lock;
}

}  // namespace

File::File(const std::string& folder, bool is_read_only)
    : path_(path_in(folder)),
      successor_(path_ + ".next"),
      lock_(take_lock(folder + "/history.lock", is_read_only)) {
  // Its maker was killed on the way.
  if (!is_read_only && fs::exists(successor_)) install_successor();
}

bool File::exists() const { return fs::exists(path_); }

Database File::open(Database::Access access) const {
  for (const std::string& path : {path_, log_of(path_), path_ + "-journal"}) {
    if (fs::exists(path) && !fs::is_regular_file(path)) {
      throw std::runtime_error(fs::path(path).filename().string() + " is no regular file");
    }
  }
  // SQLite would take it for a new database, and delete its log.
  if (fs::file_size(path_) <= 1) throw Damaged("it is empty");
  Database database(path_, access);
  const std::int64_t version = database.integer("PRAGMA user_version");
  if (version > kSchemaVersion) throw std::runtime_error("a later version of tspec wrote it");
  if (version < 1) throw Damaged("it has no version");
  if (newest_run(database) < noted_run()) throw Damaged("its last runs are lost");
  return database;
}

Database File::open_to_read() const { return open(Database::Access::Read); }

Database File::open_to_write() const {
  if (!exists()) {
    // Whoever deleted the database meant its log too.
    fs::remove(log_of(path_));
    prepare_successor();
    install_successor();
  }
  Database database = open(Database::Access::Write);
  // A rollback journal takes several syncs for each run. This syncs only around shortening the log,
  // so a power cut can take the last runs, but cannot tear the file.
  database.execute(
      "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA wal_autocheckpoint = 0;"
      "PRAGMA secure_delete = OFF; PRAGMA cache_size = -32000; PRAGMA temp_store = MEMORY");
  return database;
}

// SQLite silently ends a log at its first bad byte, which could undo a failure. So the lock file
// says how far the runs must reach.
std::int64_t File::noted_run() const {
  std::int64_t key = 0;
  return pread(lock_.get(), &key, sizeof key, 0) == sizeof key ? key : 0;
}

void File::note_run(std::int64_t key) const {
  checked(static_cast<int>(pwrite(lock_.get(), &key, sizeof key, 0)), "cannot write its lock");
}

void File::finish_writing(Database& database) const {
  note_run(newest_run(database));
  if (fs::file_size(log_of(path_)) > kLongestLog) {
    database.execute("PRAGMA wal_checkpoint(TRUNCATE)");
  }
}

std::string File::replace_damaged() const {
  prepare_successor();
  return install_successor();
}

// It gets its name only when it is whole and on the disk.
void File::prepare_successor() const {
  const std::string draft = path_ + ".draft";
  fs::remove(draft);
  fs::remove(log_of(draft));
  {
    Database fresh(draft, Database::Access::Create);
    fresh.execute("PRAGMA journal_mode = MEMORY; BEGIN");
    create_tables(fresh);
    if (exists() && fs::file_size(path_) > 1) salvage(path_, fresh);
    fresh.execute("COMMIT; PRAGMA journal_mode = WAL");
  }
  fs::rename(draft, successor_);
}

std::string File::install_successor() const {
  std::string aside;
  for (int n = 1; aside.empty() || fs::exists(aside) || fs::exists(log_of(aside)); ++n) {
    aside = fmt::format("{}.damaged-{}", path_, n);
  }
  for (const char* suffix : {"", "-wal", "-journal"}) {
    if (fs::exists(path_ + suffix)) fs::rename(path_ + suffix, aside + suffix);
  }
  note_run(0);
  fs::rename(successor_, path_);
  return fs::path(aside).filename();
}

}  // namespace tspec::history

// Locks, creates and opens the history database, and replaces it if it is corrupt.
#pragma once

#include <string>

#include "base/descriptor.hpp"
#include "tools/history/database.hpp"

namespace tspec::history {

// Holds a lock for as long as it lives: SQLite's own would not cover replacing the file.
class File {
 public:
  // `folder` must exist. Throws if the lock cannot be acquired within a few seconds.
  File(const std::string& folder, bool is_read_only);

  static std::string path_in(const std::string& folder) { return folder + "/history.db"; }

  bool exists() const;
  Database open_to_read() const;
  // Creates it if need be.
  Database open_to_write() const;
  // Records the newest run's key, and checkpoints the write-ahead log if it is long.
  void finish_writing(Database& database) const;
  // Gives the name under which the damaged file is kept.
  std::string replace_damaged() const;

 private:
  Database open(Database::Access access) const;
  std::int64_t noted_run() const;
  void note_run(std::int64_t key) const;
  void prepare_successor() const;
  std::string install_successor() const;

  std::string path_;
  std::string successor_;
  Descriptor lock_;
};

}  // namespace tspec::history

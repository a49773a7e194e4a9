// The results of earlier runs, stored in SQLite under the root's .tspec/.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "runtime/results/result.hpp"

namespace tspec {

// A test's recent duration and result, for scheduling and --last-failed.
struct Latest {
  double seconds = 0;       // of one attempt
  bool has_failed = false;  // when it last ran here, and was neither skipped nor cancelled
};

// Ids, here and in Record, are escaped by visible().
using LatestById = std::unordered_map<std::string, Latest>;

// A test's statistics over all stored runs, local and imported, without skips and cancellations.
struct Record {
  std::string id;
  std::size_t runs = 0;
  std::size_t flaky = 0;         // runs in which it both passed and failed
  std::size_t failed = 0;        // runs in which it only failed, suppressed or not
  std::size_t flips = 0;         // changes between passing and failing from one run to the next
  std::size_t clean_streak = 0;  // the latest runs in a row without a failed attempt
  std::vector<double> seconds;   // of a passing attempt in each run that has one, oldest first
};

// History never affects a result, so methods do not throw: errors go to `warn`, once.
class History {
 public:
  using Warn = std::function<void(const std::string&)>;

  // Creates nothing until there is something to store.
  History(const std::string& root, Warn warn);
  ~History();

  // Nothing if a history exists but may be incomplete.
  std::optional<LatestById> latest();
  std::vector<Record> records();

  // False if the run could not be stored.
  bool record(const RunResult& run);

  enum class Imported { Added, AlreadyKnown, NotStored, Nothing };
  // Adds a run from another machine. Unlike the rest, throws std::invalid_argument if invalid.
  Imported import_run(const RunResult& run);

 private:
  struct Store;
  std::unique_ptr<Store> store_;
};

}  // namespace tspec

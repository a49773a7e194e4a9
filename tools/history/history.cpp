#include "tools/history/history.hpp"

#include <filesystem>
#include <set>

#include "base/state_folder.hpp"
#include "tools/history/file.hpp"
#include "tools/history/tables.hpp"

namespace tspec {
namespace {

using history::Damaged;
using history::Database;
using history::File;

}  // namespace

struct History::Store {
  std::string root;
  std::string folder;
  Warn warn;
  std::set<std::string> told;

  bool is_read_only() const { return refuses_writing(root) || refuses_writing(folder); }

  void tell(const std::string& message) {
    if (told.insert(message).second) warn(message);
  }

  void tell_error(const std::exception& error) {
    tell("cannot use .tspec/history.db: " + visible_line(error.what()));
  }

  void repair(const File& file) {
    tell(".tspec/history.db was damaged and is kept as " + file.replace_damaged() +
         "; what could be read was carried over");
  }

  // With `accepts_rest`, what is left after a repair will do.
  template <typename Value>
  std::optional<Value> read(Value (*query)(Database&), bool accepts_rest) try {
    if (!std::filesystem::exists(folder)) return Value{};
    const std::string path = File::path_in(folder);
    if (!std::filesystem::exists(path) && !std::filesystem::exists(folder + "/history.lock")) {
      return Value{};
    }
    const bool may_write = !is_read_only();
    const File file(folder, !may_write);
    if (!file.exists()) return Value{};
    const auto ask = [&] {
      Database database = file.open_to_read();
      return query(database);
    };
    try {
      return ask();
    } catch (const Damaged&) {
      if (!may_write) throw;
      repair(file);
    }
    return accepts_rest ? std::optional(ask()) : std::nullopt;
  } catch (const std::exception& error) {
    tell_error(error);
    return std::nullopt;
  }

  Imported write(const history::Run& run) {
    Imported outcome = Imported::NotStored;
    // Such as an empty shard, or a run in which all was cached.
    if (run.entries.empty()) return Imported::Nothing;
    try {
      if (is_read_only()) {
        if (std::filesystem::exists(folder)) tell(".tspec is read-only, so history is not updated");
        return outcome;
      }
      make_state_folder(folder);
      const File file(folder, false);
      const auto add = [&] {
        Database database = file.open_to_write();
        outcome = add_run(database, run);
        file.finish_writing(database);
      };
      try {
        add();
      } catch (const Damaged&) {
        repair(file);
        add();
      }
    } catch (const std::exception& error) {
      tell_error(error);
    }
    return outcome;
  }
};

History::History(const std::string& root, Warn warn)
    : store_(new Store{root, state_folder(root), std::move(warn)}) {}

History::~History() = default;

std::optional<LatestById> History::latest() { return store_->read(history::read_latest, false); }

std::vector<Record> History::records() {
  return store_->read(history::read_records, true).value_or(std::vector<Record>{});
}

bool History::record(const RunResult& run) {
  return store_->write({run, false}) != Imported::NotStored;
}

History::Imported History::import_run(const RunResult& run) {
  constexpr std::int64_t kMostClockSkew = 86400;
  if (run.id.empty()) throw std::invalid_argument("its run ended before any test");
  if (std::ssize(run.tests) > history::kMostResults)
    throw std::invalid_argument("it has too many tests");
  history::Run kept(run, true);
  // A run from the far future would never become the oldest.
  const std::int64_t now = std::time(nullptr);
  if (kept.started_at > now + kMostClockSkew) kept.started_at = now;
  return store_->write(kept);
}

}  // namespace tspec

// tspec run --watch. It looks at the files in turns, which works on every kind of file system.
#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <thread>

#include "base/files.hpp"
#include "base/visible.hpp"
#include "cli/project.hpp"
#include "cli/stream.hpp"
#include "runtime/scheduling/interrupts.hpp"
#include "tools/selection/discovery.hpp"

namespace tspec {
namespace {

namespace fs = std::filesystem;
using Files = std::set<std::string>;

class Watcher {
 public:
  Watcher(fs::path root, const Options& options) : root_(std::move(root)) {
    for (const auto& report : {options.json, options.junit, options.html}) {
      if (report) own_.insert(fs::absolute(*report).lexically_normal());
    }
    take_changes();
  }

  // What was written, made or removed since the last call.
  Files take_changes() {
    const auto start = std::chrono::steady_clock::now();
    std::map<std::string, Stamp> now;
    try {
      std::vector<fs::path> paths = discover(root_, root_, {"*", ".*"});
      paths.push_back(root_ / kProjectFile);
      for (const fs::path& path : paths) {
        if (!own_.contains(path)) now[path] = time_of_last_change(path);
      }
    } catch (const fs::filesystem_error&) {
      return {};  // a folder went away meanwhile; the next look will tell
    }
    Files changed;
    for (const auto& [path, stamp] : now) {
      const auto known = stamps_.extract(path);
      if (!known || known.mapped() != stamp) changed.insert(path);
    }
    for (const auto& gone : stamps_) changed.insert(gone.first);
    stamps_ = std::move(now);
    cost_ = std::chrono::steady_clock::now() - start;
    return changed;
  }

  // Until files have changed and then come to rest, or a signal has come.
  void await(Files& changed) {
    for (bool is_restless = true; (is_restless || changed.empty()) && interrupting_signal() == 0;) {
      std::this_thread::sleep_for(std::clamp<std::chrono::nanoseconds>(
          4 * cost_, std::chrono::milliseconds(150), std::chrono::seconds(2)));
      const std::size_t before = changed.size();
      changed.merge(take_changes());
      is_restless = changed.size() != before;
    }
  }

 private:
  using Stamp = std::optional<std::chrono::system_clock::time_point>;

  fs::path root_;
  Files own_;
  std::map<std::string, Stamp> stamps_;
  std::chrono::nanoseconds cost_{};
};

void say(const std::string& line) { standard_error().write(visible_line(line) + "\n"); }

}  // namespace

int watch_command(const Options& options) {
  Watcher watcher(locate(options).root, options);
  catch_interrupts(false);
  Options next = options;
  Files written_last_time;
  while (interrupting_signal() == 0) {
    bool has_run = true;
    try {
      run_command(next);
    } catch (const Refusal& refusal) {
      complain("error", refusal.what());
      has_run = false;
    }
    // A file that changes during two runs in a row is the tests' own doing, and would never end.
    const Files written = watcher.take_changes();
    Files changed;
    for (const std::string& path : written) {
      if (!written_last_time.contains(path)) {
        changed.insert(path);
      } else {
        say(fmt::format("not rerun for {}, which changes whenever the tests run",
                        fs::proximate(path).native()));
      }
    }
    written_last_time = written;
    if (interrupting_signal() == 0) say("watching for changes; Ctrl-C ends");
    watcher.await(changed);
    if (interrupting_signal() != 0) break;
    say(fmt::format("changed: {}{}", fs::proximate(*changed.begin()).native(),
                    changed.size() > 1 ? fmt::format(" and {} more", changed.size() - 1) : ""));

    // What a refused run was asked for is still owed.
    if (has_run) {
      next.changed.reset();
      next.affected_by.reset();
      next.affected.clear();
    }
    if (has_run || next.changed || next.affected_by || !next.affected.empty()) {
      next.affected.insert(next.affected.end(), changed.begin(), changed.end());
    }
  }
  return kSignalled + interrupting_signal();
}

}  // namespace tspec

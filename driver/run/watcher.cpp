#include "driver/run/watcher.hpp"

#include <algorithm>
#include <thread>

#include "base/files.hpp"
#include "driver/project.hpp"
#include "runtime/scheduling/interrupts.hpp"
#include "tools/selection/discovery.hpp"

namespace tspec {

namespace fs = std::filesystem;

Watcher::Watcher(const InputOptions& inputs, const ReportPaths& reports)
    : root_(locate(inputs).root) {
  for (const auto& report : {reports.json, reports.junit, reports.html}) {
    if (report) own_.insert(fs::absolute(*report).lexically_normal());
  }
  take_changes();
}

Watcher::Files Watcher::take_changes() {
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

void Watcher::await(Files& changed) {
  for (bool is_restless = true; (is_restless || changed.empty()) && interrupting_signal() == 0;) {
    std::this_thread::sleep_for(std::clamp<std::chrono::nanoseconds>(
        4 * cost_, std::chrono::milliseconds(150), std::chrono::seconds(2)));
    const std::size_t before = changed.size();
    changed.merge(take_changes());
    is_restless = changed.size() != before;
  }
}

}  // namespace tspec

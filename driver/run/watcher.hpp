// Finds the files that have changed. It polls, which works on every kind of file system.
#pragma once

#include <chrono>
#include <filesystem>
#include <map>
#include <set>

#include "driver/options.hpp"

namespace tspec {

class Watcher {
 public:
  using Files = std::set<std::string>;

  // Of the root of these inputs, but for the reports.
  Watcher(const InputOptions& inputs, const ReportPaths& reports);

  // What was written, made or removed since the last call.
  Files take_changes();
  // Until files have changed and then come to rest, or a signal has come.
  void await(Files& changed);

 private:
  using Stamp = std::optional<std::chrono::system_clock::time_point>;

  std::filesystem::path root_;
  Files own_;
  std::map<std::string, Stamp> stamps_;
  std::chrono::nanoseconds cost_{};
};

}  // namespace tspec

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

  // Watches the project root of `inputs`, ignoring the report files.
  Watcher(const InputOptions& inputs, const ReportPaths& reports);

  // What was written, made or removed since the last call.
  Files take_changes();
  // Blocks until files have changed and then stopped changing, or a signal arrives.
  void await(Files& changed);

 private:
  using Stamp = std::optional<std::chrono::system_clock::time_point>;

  std::filesystem::path root_;
  Files own_;
  std::map<std::string, Stamp> stamps_;
  std::chrono::nanoseconds cost_{};
};

}  // namespace tspec

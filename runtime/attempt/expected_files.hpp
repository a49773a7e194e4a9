// Finds out whether a test's own commands wrote the files that it compares output with.
#pragma once

#include <chrono>
#include <map>
#include <optional>
#include <string>

namespace tspec {

class ExpectedFiles {
 public:
  // Call before each command starts, and then `note` for each path that is known by then.
  void begin_command();
  void note(const std::string& path);

  bool changed_during_test(const std::string& path) const;
  bool changed_during_command(const std::string& path) const;

 private:
  using Time = std::chrono::system_clock::time_point;

  struct Baseline {
    Time time;
    std::map<std::string, std::optional<Time>> last_changes;

    bool has_changed(const std::string& path) const;
  };

  Baseline test_;
  Baseline command_;
};

}  // namespace tspec

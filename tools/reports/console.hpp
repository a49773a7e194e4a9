// Reports a run to a person as it happens: on a terminal, or as plain lines for a log.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

#include "runtime/results/observer.hpp"
#include "tools/reports/failure.hpp"
#include "tools/reports/progress.hpp"

namespace tspec {

struct ConsoleOptions {
  Palette palette;
  bool live = false;             // a progress line in place of a line for each pass
  bool verbose = false;          // nothing is cut, and passes show their command and logs
  bool announce_starts = false;  // overrides `live`: the tests themselves use the terminal
  bool skips_fail = false;
  std::function<std::size_t()> columns;  // asked at each redraw; none, or 0, means 80
};

// Calls `write` once for an event that has something to show. Events must come one at a time.
class Console : public Observer {
 public:
  Console(std::function<void(std::string_view)> write, ConsoleOptions options);

  void run_started(std::size_t tests, std::size_t jobs) override;
  void test_started(const TestDescription& test) override;
  void test_finished(const TestResult& result) override;
  void tick() override;
  void run_finished(const RunResult& run) override;
  void say(std::string_view line) override;

 private:
  std::string describe(const TestResult& result) const;
  std::string describe_verdict(const TestResult& result) const;
  std::size_t columns() const;
  // Writes `lines` where the progress line was, and redraws that if it is due.
  void show(std::string_view lines);

  std::function<void(std::string_view)> write_;
  ConsoleOptions options_;
  reports::ProgressLine progress_;
  bool shows_progress_ = false;
  bool needs_blank_line_ = false;
};

}  // namespace tspec

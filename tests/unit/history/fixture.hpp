// A history in a temporary root, and short ways to fill it.
#pragma once

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "tests/unit/runtime/folder.hpp"
#include "tools/history/database.hpp"
#include "tools/history/history.hpp"
#include "tools/reports/json_reader.hpp"

namespace tspec {

class WithHistory : public InFolder {
 protected:
  using Tests = std::vector<std::pair<std::string, Status>>;

  static Tests many(int count, Status status, std::string_view prefix = "suite::test ") {
    Tests tests;
    for (int i = 0; i < count; ++i) tests.emplace_back(fmt::format("{}{}", prefix, i), status);
    return tests;
  }

  // Run `time` has the id "run<time>", and each of its attempts took `time` seconds.
  void record(int time, const Tests& tests, bool is_unacceptably_flaky = false) {
    RunResult run{.id = fmt::format("run{}", time), .started_at = time};
    for (const auto& [id, status] : tests) {
      const bool has_failed = status == Status::Flaky || status == Status::Suppressed;
      std::vector<AttemptResult> attempts = {{has_failed ? Status::Fail : status, 1.0 * time}};
      if (status == Status::Flaky) attempts.push_back({Status::Pass, 1.0 * time});
      run.tests.push_back({{id}, status, attempts, is_unacceptably_flaky});
    }
    history.record(run);
  }

  void execute(const std::string& sql) const {
    std::filesystem::create_directory(path(".tspec"));
    history::Database(file, history::Database::Access::Create).execute(sql);
  }

  bool has_failed(const std::string& id) { return history.latest().value().at(id).has_failed; }

  const std::string file = path(".tspec/history.db");
  std::vector<std::string> warnings;
  History history{folder, [this](const std::string& text) { warnings.push_back(text); }};
};

}  // namespace tspec

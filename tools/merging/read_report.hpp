// Reads a JSON report back into the results that it was written from.
#pragma once

#include <deque>
#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "runtime/results/result.hpp"

namespace tspec {

inline constexpr std::size_t kLargestReport = std::size_t{1} << 30;

// Its results point into it, and stay valid when it is moved.
struct Report {
  explicit Report(std::string file) : name(std::move(file)) {}
  Report(Report&&) noexcept = default;
  Report& operator=(Report&&) noexcept = default;

  std::string name;  // of its file
  RunResult run;
  std::map<std::string, std::string> metadata;
  std::map<std::string, std::string> again;  // by id

  std::deque<TestIdentity> identities;
  std::deque<std::vector<std::string>> words;  // tags and marks
  // Only the lines that the report quotes, so that it needs no checkout.
  std::map<std::string, std::unique_ptr<SourceFile>> sources;
};

// Throws std::invalid_argument.
Report read_json_report(std::string name, std::string_view text);

}  // namespace tspec

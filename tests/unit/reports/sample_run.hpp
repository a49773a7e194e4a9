// Made-up results for the reporters to report.
#pragma once

#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/results/result.hpp"

namespace tspec {

// A reference to a result lasts until the next one is added.
class SampleRun {
 public:
  // A test with one attempt of 2 ms.
  TestResult& add(Status status, const std::string& name, const std::string& suite = "sort");
  TestResult& add_skip(const std::string& name, const std::string& reason);
  TestResult& add_never_started(const std::string& name);
  // "sort.sorts numbers", failing at an EXPECT_LINE on line 3.
  TestResult& add_failure();
  // Attempt N prints "printed N" and, if it fails, has the finding "cause N" on line 3.
  TestResult& add_repeated(Status status, const std::string& name,
                           const std::vector<Status>& attempts);
  // Every string in it is hostile_text().
  TestResult& add_hostile(Status status);

  RunResult run;

 private:
  std::deque<SourceFile> files_;
};

// Bytes 0 to 31, broken UTF-8, a colour escape, and what is special in XML, TAP and CI logs.
std::string hostile_text();

// Valid UTF-8 with no control characters but tabs and newlines.
bool is_visible(std::string_view text);

// "line 1\nline 2\n..."
std::string numbered_lines(int count);

}  // namespace tspec

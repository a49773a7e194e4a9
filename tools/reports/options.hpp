// What a caller may choose about a report.
#pragma once

#include <functional>
#include <map>
#include <string>

#include "runtime/plan/identity.hpp"

namespace tspec {

// Gives the command that runs one test again: tspec run --id 'sort.sorts numbers'. May be empty.
using AgainCommand = std::function<std::string(const TestIdentity&)>;

struct ReportOptions {
  AgainCommand again;
  // Off by default: reports get uploaded, and what a passing test printed may be secret.
  bool includes_passing_output = false;
  // What holds for the whole run and could change a verdict, such as the profile.
  std::map<std::string, std::string> metadata;
};

}  // namespace tspec

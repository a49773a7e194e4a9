// Chooses tests by id, by pattern, by words and by tag.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runtime/plan/plan.hpp"

namespace tspec {

// A test must match at least one entry of every non-empty list.
struct Selection {
  std::vector<std::string> ids;
  std::vector<std::string> filters;     // 'a.*:-b'
  std::vector<std::string> keywords;    // 'a or not b'
  std::vector<std::string> tags;        // the same, of tags
  std::optional<std::string> variable;  // that the filter came from, such as TEST_FILTER

  bool is_everything() const {
    return ids.empty() && filters.empty() && keywords.empty() && tags.empty();
  }
};

// Throws std::invalid_argument for an expression that cannot be read.
std::vector<const Test*> select(const std::vector<Test>& tests, const Selection& selection);

}  // namespace tspec

// The capturing groups of a pattern, and Python's rules for naming and referring to them.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "runtime/regex/pattern_reader.hpp"
#include "runtime/regex/regex.hpp"
#include "runtime/regex/width.hpp"

namespace tspec::regex {

// Reads an identifier and the `closer` after it.
std::string_view read_group_name(PatternReader& reader, char closer);

// Each `at` is the offset in the pattern at which an error is reported.
class GroupTable {
 public:
  // Returns the new group's number. `name` may be empty.
  std::size_t open(std::string_view name, std::size_t at);
  void close(std::size_t number, Width width);

  void enter_look_behind();
  void leave_look_behind();

  std::size_t number_of(std::string_view name, std::size_t at) const;

  // For \1 and (?P=name), which need a group that has ended.
  Width refer_to(std::size_t number, std::size_t at) const;

  // For (?(1)...), which may also name a later group; finish() checks that there was one.
  void depend_on(std::size_t number, std::size_t at);
  void finish() const;

  std::size_t count() const { return widths_.size(); }
  const std::vector<NamedGroup>& named() const { return named_; }

 private:
  std::vector<std::optional<Width>> widths_;  // empty while the group is open
  std::vector<NamedGroup> named_;
  std::unordered_map<std::string_view, std::size_t> numbers_;
  std::size_t look_behind_depth_ = 0;
  std::size_t count_before_look_behind_ = 0;
  std::size_t highest_condition_ = 0;
  std::size_t highest_condition_at_ = 0;
};

}  // namespace tspec::regex

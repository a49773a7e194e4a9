#include "runtime/regex/group_table.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/visible.hpp"
#include "runtime/regex/program.hpp"

namespace tspec::regex {
namespace {

bool is_identifier(std::string_view name) {
  if (name.empty() || is_ascii_digit(static_cast<unsigned char>(name.front()))) return false;
  if (std::all_of(name.begin(), name.end(), [](unsigned char c) { return is_ascii_word(c); })) {
    return true;
  }
  RegexMatch match;
  const Program identifier = compile(R"(\A[_\p{XID_Start}]\p{XID_Continue}*\z)", Alphabet::Unicode);
  return Search(identifier, Subject(name), 0, Regex::kTimeLimit).next(match);
}

}  // namespace

std::string_view read_group_name(PatternReader& reader, char closer) {
  const std::size_t start = reader.offset();
  const std::size_t length = reader.rest().find(closer);
  if (length == std::string_view::npos) {
    throw RegexSyntaxError(fmt::format("expected a group name and then `{}`", closer), start);
  }
  const std::string_view name = reader.rest().substr(0, length);
  if (!is_identifier(name)) {
    throw RegexSyntaxError(in_quotes(name, 40) + " cannot name a group", start,
                           "use letters, digits and `_`, and do not start with a digit");
  }
  reader.rewind_to(start + length + 1);
  return name;
}

std::size_t GroupTable::open(std::string_view name, std::size_t at) {
  widths_.emplace_back();
  if (name.empty()) return count();
  if (!numbers_.emplace(name, count()).second) {
    throw RegexSyntaxError("two groups are named " + in_quotes(name, 40), at, "rename one");
  }
  named_.push_back({std::string(name), count()});
  return count();
}

void GroupTable::close(std::size_t number, Width width) { widths_[number - 1] = width; }

void GroupTable::enter_look_behind() {
  if (look_behind_depth_++ == 0) count_before_look_behind_ = count();
}

void GroupTable::leave_look_behind() { --look_behind_depth_; }

std::size_t GroupTable::number_of(std::string_view name, std::size_t at) const {
  const auto found = numbers_.find(name);
  if (found != numbers_.end()) return found->second;
  throw RegexSyntaxError("no earlier group is named " + in_quotes(name, 40), at);
}

Width GroupTable::refer_to(std::size_t number, std::size_t at) const {
  if (number > count()) {
    throw RegexSyntaxError(fmt::format("there is no group {} before this", number), at,
                           R"(write `\\` for a backslash, or `\xNN` for a character code)");
  }
  if (!widths_[number - 1]) throw RegexSyntaxError("a group cannot refer to itself", at);
  if (look_behind_depth_ > 0 && number > count_before_look_behind_) {
    throw RegexSyntaxError("a look-behind cannot refer to one of its own groups", at);
  }
  return *widths_[number - 1];
}

void GroupTable::depend_on(std::size_t number, std::size_t at) {
  if (number == 0) throw RegexSyntaxError("groups are numbered from 1", at);
  // This also refuses a condition inside its own group, where the two engines disagree.
  if (number <= count() || look_behind_depth_ > 0) refer_to(number, at);
  if (number > highest_condition_) {
    highest_condition_ = number;
    highest_condition_at_ = at;
  }
}

void GroupTable::finish() const {
  if (highest_condition_ > count()) {
    throw RegexSyntaxError("the pattern has no such group", highest_condition_at_);
  }
}

}  // namespace tspec::regex

#include "compiler/expressions/regex_places.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace tspec {
namespace {

constexpr std::string_view kDigits = "0123456789";

// `before` ends in "{" or "{2,", and `after` goes on with "}", "," or ",3}".
bool is_inside_count(std::string_view before, std::string_view after, bool is_last) {
  const bool is_upper = before.ends_with(',');
  if (is_upper) {
    before.remove_suffix(1);
    before = before.substr(0, before.find_last_not_of(kDigits) + 1);
  }
  if (!before.ends_with('{')) return false;
  before.remove_suffix(1);
  const std::size_t backslashes = before.size() - (before.find_last_not_of('\\') + 1);
  if (backslashes % 2 == 1) return false;
  if (!is_upper && after.starts_with(',')) {
    after.remove_prefix(std::min(after.find_first_not_of(kDigits, 1), after.size()));
    if (after.empty()) return !is_last;
  }
  return after.starts_with('}');
}

bool compiles(const std::string& pattern) {
  try {
    const Regex regex(pattern);
    return true;
  } catch (const RegexSyntaxError&) {
    return false;
  }
}

}  // namespace

Regex check_regex_holes(Context& context, std::vector<RegexHole>& holes, const std::string& end) {
  std::string sample;
  std::vector<ByteRange> stand_ins;
  for (std::size_t i = 0; i < holes.size(); ++i) {
    RegexHole& hole = holes[i];
    const bool is_last = i + 1 == holes.size();
    sample += hole.before;
    hole.is_count =
        hole.is_int && is_inside_count(sample, is_last ? end : holes[i + 1].before, is_last);
    const std::size_t begin = sample.size();
    // The second of {n,m} must not be below the first.
    sample += !hole.is_count ? "(?:x)" : sample.ends_with('{') ? "0" : "9999";
    stand_ins.push_back({begin, sample.size()});
  }
  Regex regex(sample += end);
  if (holes.size() > kMaxNesting) {
    context.report(Code::LimitExceeded, holes[kMaxNesting].span,
                   fmt::format("a regex takes at most {} values", kMaxNesting),
                   "split it into several checks");
    return regex;
  }
  // The regex's own reader knows best: where it accepts a broken group, a group is no group.
  for (std::size_t i = 0; i < holes.size(); ++i) {
    const auto [from, to] = stand_ins[i];
    if (!compiles(std::string(sample).replace(from, to - from, "(?Z)"))) continue;
    context.report(Code::UnsafeValue, holes[i].span,
                   "a value cannot be kept as data in a class, comment or escape of a regex",
                   "move it out of there, or define the text with VAR");
  }
  return regex;
}

}  // namespace tspec

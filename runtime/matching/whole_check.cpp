// The check that compares all of the output with a text.
#include <fmt/core.h>

#include "base/encoding.hpp"
#include "base/strings.hpp"
#include "runtime/matching/checks.hpp"
#include "runtime/matching/diff.hpp"
#include "runtime/matching/text.hpp"

namespace tspec {
namespace {

using namespace matching;

std::string_view significant(std::string_view text, Exactness exactness) {
  return exactness == Exactness::EveryByte ? text : without_newline(text);
}

std::string_view without_line_end(std::string_view line) {
  line = without_newline(line);
  return line.ends_with('\r') ? line.substr(0, line.size() - 1) : line;
}

bool equal_lines(std::string_view left, std::string_view right,
                 std::string_view (*normalise)(std::string_view)) {
  while (!left.empty() && !right.empty()) {
    if (normalise(take_line(left)) != normalise(take_line(right))) return false;
  }
  return left.empty() && right.empty();
}

std::string without_blanks(std::string_view text) {
  std::string solid(text);
  std::erase_if(solid, [](char c) { return kWhitespace.find(c) != std::string_view::npos; });
  return solid;
}

// In quotes, a tab can be told from spaces.
std::string describe_blank_space(std::string_view actual, std::string_view expected) {
  const std::size_t at = common_prefix_length(actual, expected);
  const Line line = line_at(actual, at);
  return fmt::format("only blank space differs, first in line {}: {} in place of {}", line.number,
                     quote_around(line.text, at - line.begin),
                     quote_around(line_at(expected, at).text, at - line.begin));
}

// Names a difference that is hard to see, if it is the only one.
std::optional<std::string> hidden_cause(Output output, std::string_view expected,
                                        Exactness exactness) {
  const std::string_view actual = significant(output.text, exactness);
  if (exactness == Exactness::EveryByte && without_newline(actual) == without_newline(expected)) {
    return fmt::format("only the last newline differs: {} {}", output.name,
                       actual.ends_with('\n') ? "has one" : "has none");
  }
  if (actual.substr(0, actual.find_last_not_of('\n') + 1) ==
      expected.substr(0, expected.find_last_not_of('\n') + 1))
    return "only the number of empty lines at the end differs";
  if (equal_lines(actual, expected, without_line_end)) {
    const bool has_return = actual.substr(common_prefix_length(actual, expected)).starts_with('\r');
    return fmt::format(
        R"(only the line ends differ: {} has a carriage return (\r) where {} has none)",
        has_return ? output.name : "the expected text",
        has_return ? "the expected text" : output.name);
  }
  if (equal_lines(actual, expected, trim_end)) return "only trailing spaces differ";
  if (trim(actual) == trim(expected)) return "only blank space at the start or the end differs";
  if (without_blanks(actual) == without_blanks(expected))
    return describe_blank_space(actual, expected);
  if (contains(actual, "\x1b[") && significant(without_colour(actual), exactness) == expected) {
    return std::string(kColourHint);
  }
  if (const bool is_text = is_utf8_text(actual);
      !actual.empty() && !expected.empty() && is_text != is_utf8_text(expected)) {
    return fmt::format("{} is not UTF-8 text", is_text ? "what is expected" : output.name);
  }
  return std::nullopt;
}

// A last newline that does not count is not shown as a difference.
std::string for_diff(std::string_view text, Exactness exactness) {
  const bool is_complete = text.empty() || text.ends_with('\n');
  return std::string(text) + (is_complete || exactness == Exactness::EveryByte ? "" : "\n");
}

}  // namespace

MaybeMismatch expect_whole(Output output, std::string_view expected, Exactness exactness) {
  if (significant(output.text, exactness) == significant(expected, exactness)) return std::nullopt;
  Mismatch mismatch{output.text.empty()
                        ? fmt::format("{} is empty", output.name)
                        : fmt::format("{} differs from the expected text", output.name)};
  if (auto cause = hidden_cause(output, significant(expected, exactness), exactness)) {
    mismatch.notes.push_back({"cause", std::move(*cause)});
  }
  mismatch.diff = unified_diff({for_diff(expected, exactness)}, {for_diff(output.text, exactness)});
  return mismatch;
}

}  // namespace tspec

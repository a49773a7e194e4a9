// The checks that look for whole literal lines.
#include <random>

#include "base/strings.hpp"
#include "tests/unit/matching/verdicts.hpp"

namespace tspec {
namespace {

using testing::HasSubstr;

std::string lines(std::string_view text, std::string_view wanted) {
  return report(expect_lines(output(text), wanted));
}

bool has_lines(std::string_view text, std::string_view wanted) {
  const bool found = !expect_lines(output(text), wanted);
  EXPECT_EQ(expect_no_lines(output(text), wanted).has_value(), found);
  return found;
}

TEST(ExpectLines, NeedsTheWholeLine) {
  EXPECT_TRUE(has_lines("a\n\t b.c \r\nd", " b.c\n"));
  EXPECT_TRUE(has_lines("a\nb", "b"));
  EXPECT_FALSE(has_lines("ab\nba\n", "a"));
  EXPECT_FALSE(has_lines("bxc\n", "b.c"));
}

TEST(ExpectLines, EmptyTextNeedsABlankLine) {
  EXPECT_TRUE(has_lines("a\n\nb", ""));
  EXPECT_FALSE(has_lines("a\n", ""));
  EXPECT_FALSE(has_lines("", ""));
}

TEST(ExpectLines, LaterLinesAreIndentedAsWrittenOrAllShifted) {
  EXPECT_TRUE(has_lines("  a\n  b\n", "  a\n  b"));
  EXPECT_TRUE(has_lines("  a\r\n\r\n    b\r\n  c\r\n", "a\n\n  b\nc"));
  EXPECT_FALSE(has_lines("a\n  b\n", "a\nb"));
  EXPECT_FALSE(has_lines("  a\n  b\nc\n", "a\nb\nc"));
  EXPECT_FALSE(has_lines("a\n\nb\n", "a\nb"));
}

bool has_lines_by_definition(std::string_view text, std::string_view wanted_text) {
  const auto found = split(text, "\n");
  const auto wanted = split(trim(wanted_text), "\n");
  for (std::size_t at = 0; at + wanted.size() < found.size(); ++at) {
    if (trim(found[at]) != trim(wanted[0])) continue;
    const std::string shift(found[at].substr(0, found[at].find_first_not_of(kWhitespace)));
    for (const std::string& prefix : {std::string(), shift}) {
      std::size_t i = 1;
      while (i < wanted.size() &&
             trim_end(found[at + i]) == trim_end(prefix + std::string(wanted[i]))) {
        ++i;
      }
      if (i == wanted.size()) return true;
    }
  }
  return false;
}

TEST(ExpectLines, AgreesWithItsDefinition) {
  const std::vector<std::string> pool = {"a", "a", "a", " a", " a", "  a", "\ta", " b ", "b", ""};
  std::mt19937 random(1);
  const auto some_lines = [&](std::size_t count) {
    std::string text;
    while (count-- > 0) text += pool[random() % pool.size()] + "\n";
    return text;
  };
  for (int i = 0; i < 5000; ++i) {
    const std::string text = some_lines(random() % 30);
    const std::string wanted = some_lines(1 + random() % 4);
    ASSERT_EQ(has_lines(text, wanted), has_lines_by_definition(text, wanted)) << text << "--\n"
                                                                              << wanted;
  }
}

TEST(ExpectLines, ShowsTheNearestLine) {
  EXPECT_EQ(lines("9 apples.\n", "9 apples"),
            "no line of the output is this\nnearest, line 1: \"9 apples.\"\n");
  EXPECT_THAT(lines("9 pears\n\n8 apples\napes\n", "9 apples"), HasSubstr("line 3: \"8 apples\""));
  EXPECT_THAT(lines("", "a"), HasSubstr("the output is empty"));
  EXPECT_THAT(lines("\x1b[1mok\x1b[0m\n", "ok"), HasSubstr("colour escapes"));
}

TEST(ExpectLines, ShowsWhereSeveralLinesStopMatching) {
  EXPECT_EQ(lines("a\nx\n a\n b\n d\n", "a\nb\nc"),
            "the output does not have these lines in a row\n"
            "nearest, line 5: \" d\"\n"
            "wanted: \" c\" there, after the first 2 lines\n");
  EXPECT_THAT(lines("a", "a\nb"), HasSubstr("ends after the first line"));
}

TEST(ExpectLines, CopesWithRepetitiveOutput) {
  const std::string text = repeated("y\n", 1'000'000);
  const std::string wanted = repeated("y\n", 100'000) + "n";
  EXPECT_THAT(lines(text, wanted), HasSubstr("after the first 100000 lines"));
  EXPECT_EQ(lines(text + "n", wanted), "holds");
}

TEST(ExpectNoLines, ShowsTheLineThatIsThere) {
  EXPECT_EQ(report(expect_no_lines(output("a\n b\n"), "b")),
            "the output has this line\nline 2: \" b\"\n");
}

}  // namespace
}  // namespace tspec

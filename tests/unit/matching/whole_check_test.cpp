// The comparison of the whole output, and its diff.
#include "base/strings.hpp"
#include "tests/unit/matching/verdicts.hpp"

namespace tspec {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;

std::string whole(std::string_view text, std::string_view expected,
                  Exactness exactness = Exactness::ButLastNewline) {
  return report(expect_whole(output(text), expected, exactness));
}

std::string diff(std::string_view text, std::string_view expected,
                 Exactness exactness = Exactness::ButLastNewline) {
  const std::string lines = expect_whole(output(text), expected, exactness).value().diff;
  EXPECT_LT(lines.size(), kLargestReport);
  EXPECT_THAT(split(trim_end(lines), "\n"), testing::Each(ContainsRegex("^([-+ ]|@@)")));
  return lines;
}

std::string numbered(std::string_view prefix, int count) {
  std::string text;
  for (int i = 1; i <= count; ++i) text += std::string(prefix) + std::to_string(i) + "\n";
  return text;
}

TEST(ExpectWhole, IgnoresOnlyOneLastNewline) {
  EXPECT_EQ(whole("a\nb\n", "a\nb"), "holds");
  EXPECT_EQ(whole("a\nb", "a\nb\n"), "holds");
  EXPECT_EQ(whole("\n", ""), "holds");
  for (const char* text : {" a", "\na", "a ", "a\r\n", "a\n\n"}) {
    EXPECT_THAT(whole(text, "a"), HasSubstr("cause: only")) << text;
    EXPECT_THAT(whole("a\n", text), HasSubstr("cause: only")) << text;
  }
  EXPECT_THAT(whole("a\n\n", "a"), EndsWith("at the end differs\n@@ -1,1 +1,2 @@\n a\n+\n"));
}

TEST(ExpectWhole, ExactIgnoresNothing) {
  EXPECT_EQ(whole("a\n", "a\n", Exactness::EveryByte), "holds");
  EXPECT_THAT(whole(" a\n", "a\n", Exactness::EveryByte), HasSubstr("at the start or the end"));
  EXPECT_THAT(whole("a", "a\n", Exactness::EveryByte),
              EndsWith("only the last newline differs: the output has none\n"
                       "@@ -1,1 +1,1 @@\n-a\n+a  (no newline at the end)\n"));
}

TEST(ExpectWhole, NamesDifferencesThatAreHardToSee) {
  EXPECT_THAT(whole("a\r\nb\r\n", "a\nb"), HasSubstr("the output has a carriage return"));
  EXPECT_THAT(whole("a\nb\n", "a\r\nb"), HasSubstr("the expected text has a carriage return"));
  EXPECT_THAT(whole("a \t\nb", "a\nb"),
              AllOf(HasSubstr("trailing spaces"), HasSubstr("+a\\x20\\t\n")));
  EXPECT_THAT(whole("\x1b[1ma\x1b[m\n", "a"), HasSubstr("colour escapes"));
  EXPECT_THAT(whole("a\r\nc", "a\nb"), Not(HasSubstr("cause")));
  EXPECT_EQ(whole("", "a"), "the output is empty\n@@ -1,1 +0,0 @@\n-a\n");
}

TEST(ExpectWhole, QuotesALineThatDiffersOnlyInBlankSpace) {
  EXPECT_THAT(whole("x\na\tb\n", "x\na b"), HasSubstr(R"(line 2: "a\tb" in place of "a b")"));
  EXPECT_THAT(whole("a\tb\n", "a c"), Not(HasSubstr("blank space")));
}

TEST(Diff, ShowsACarriageReturn) {
  EXPECT_EQ(diff("ok\r\n", "ok\nmore"), "@@ -1,2 +1,1 @@\n-ok\n-more\n+ok\r\n");
}

TEST(Diff, DoesNotBlameALastNewlineThatIsIgnored) {
  EXPECT_EQ(diff("a\nx\nc\n", "a\nb\nc"), "@@ -1,3 +1,3 @@\n a\n-b\n+x\n c\n");
}

TEST(Diff, GivesSeparateHunksWithContext) {
  const std::string expected = numbered("", 30);
  EXPECT_EQ(diff(replace_all(replace_all(expected, "\n10\n", "\nten\n"), "\n20\n", "\n"), expected),
            "@@ -7,7 +7,7 @@\n 7\n 8\n 9\n-10\n+ten\n 11\n 12\n 13\n"
            "@@ -17,7 +17,6 @@\n 17\n 18\n 19\n-20\n 21\n 22\n 23\n");
}

TEST(Diff, FindsOneChangeInAHugeText) {
  const std::string expected = numbered("", 300'000);
  EXPECT_EQ(
      diff(replace_all(expected, "\n200000\n", "\n200000\nnew\n"), expected),
      "@@ -199998,6 +199998,7 @@\n 199998\n 199999\n 200000\n+new\n 200001\n 200002\n 200003\n");
}

TEST(Diff, KeepsUnchangedLinesAfterALongInsertion) {
  const std::string rest = numbered("", 1000);
  for (const std::string& inserted : {numbered("new", 50'000), numbered("", 700)}) {
    EXPECT_THAT(diff(inserted + "x\n" + rest, "x\n" + rest),
                AllOf(EndsWith("@@\n x\n 1\n 2\n"), Not(HasSubstr("\n-"))));
  }
}

TEST(Diff, SaysWhenItLeavesDifferencesOut) {
  const std::string expected = numbered("", 150'000);
  EXPECT_EQ(diff("new\n" + expected + "last", expected),
            "@@ -1,3 +1,4 @@\n+new\n 1\n 2\n 3\n@@ later differences are not shown @@\n");
}

TEST(Diff, ShowsBothSidesOfWhollyDifferentTexts) {
  const std::string left(300, 'a');
  const std::string right(300, 'b');
  EXPECT_THAT(diff(numbered(right, 20'000), numbered(left, 20'000)),
              AllOf(HasSubstr("\n-aaa"), HasSubstr("\n+bbb"), HasSubstr("not shown")));
}

TEST(Diff, ShowsWhereLongLinesDiffer) {
  const std::string padding(1'000'000, 'x');
  EXPECT_THAT(diff(padding + "NEW" + padding, padding + "OLD" + padding),
              AllOf(HasSubstr("xOLDx"), HasSubstr("xNEWx")));
}

}  // namespace
}  // namespace tspec

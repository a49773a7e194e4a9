// The checks that search with a regex.
#include "tests/unit/matching/verdicts.hpp"

namespace tspec {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

std::string match(std::string_view text, std::string_view pattern) {
  return report(expect_match(output(text), Regex(pattern), pattern));
}

TEST(ExpectMatch, SearchesEveryLine) {
  EXPECT_EQ(match("a\n42\nb", R"(^\d+$)"), "holds");
  EXPECT_EQ(match("a\n", "b"), "nothing in the output matches this\n");
}

TEST(ExpectMatch, SaysWhenThereIsNoOutput) {
  EXPECT_EQ(report(expect_match({"stderr", ""}, Regex("a"), "a")),
            "nothing matches this: stderr is empty\n");
}

TEST(ExpectMatch, SaysWhenThePatternWouldMatchAsText) {
  EXPECT_THAT(match("x\nf(1) = 2\n", "f(1)"),
              AllOf(HasSubstr(R"(line 2: "f(1) = 2")"), HasSubstr("EXPECT_LINE")));
}

TEST(ExpectMatch, BlamesHiddenCharactersOnlyWhenTheyAreTheCause) {
  const auto returns = HasSubstr("carriage returns");
  const auto colour = HasSubstr("colour escapes");
  EXPECT_THAT(match("ok\r\n", "^ok$"), AllOf(returns, Not(colour)));
  EXPECT_THAT(match("\x1b[1;32mok\x1b[0m\n", "^ok$"), AllOf(colour, Not(returns)));
  EXPECT_THAT(match("\x1b[32mok\x1b[m\r\n", "^ok$"), AllOf(colour, returns));
  EXPECT_EQ(match("\x1b[32mno\r\n\x1b[", "^ok$"), "nothing in the output matches this\n");
}

TEST(ExpectNoMatch, ShowsTheLineThatMatched) {
  EXPECT_EQ(report(expect_no_match(output("fine\n"), Regex("error"))), "holds");
  EXPECT_EQ(report(expect_no_match(output("fine\nan error\nmore"), Regex("err"))),
            "the output matches this\nline 2: \"an error\"\n");
  EXPECT_THAT(report(expect_no_match(output(""), Regex("a|"))), HasSubstr("match is empty"));
}

TEST(ExpectNoMatch, ShowsTheMatchInAHugeLine) {
  const std::string padding(1'000'000, '.');
  EXPECT_THAT(report(expect_no_match(output(padding + "error" + padding), Regex("error"))),
              HasSubstr("..error.."));
}

TEST(ExpectNoMatch, IsNotFooledByInvalidBytes) {
  EXPECT_TRUE(expect_no_match(output("error: caf\xe9 failed"), Regex("error.*failed")));
}

TEST(ExpectNoMatchOrText, FailsOnEither) {
  const Regex regex("f(1)");
  EXPECT_EQ(report(expect_no_match_or_text(output("f(2)"), regex, "f(1)")), "holds");
  EXPECT_THAT(report(expect_no_match_or_text(output("f1"), regex, "f(1)")), HasSubstr("matches"));
  EXPECT_THAT(report(expect_no_match_or_text(output("\nf(1)"), regex, "f(1)")),
              HasSubstr("as plain text\nline 2: \"f(1)\""));
}

}  // namespace
}  // namespace tspec

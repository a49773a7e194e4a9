// What a bad pattern is told, and escape_regex.
#include <gmock/gmock.h>

#include "runtime/regex/regex.hpp"

namespace tspec {
namespace {

using testing::HasSubstr;

RegexSyntaxError error_of(std::string_view pattern) {
  try {
    const Regex regex(pattern);
  } catch (const RegexSyntaxError& error) {
    return error;
  }
  return {"accepted", std::string::npos};
}

std::string repeated(std::string_view text, std::size_t times) {
  std::string out;
  while (times-- > 0) out += text;
  return out;
}

struct Mistake {
  std::string_view pattern;
  std::size_t offset;
  std::string_view message;
  std::string_view fix;
};

void expect_reported(std::initializer_list<Mistake> mistakes) {
  for (const Mistake& mistake : mistakes) {
    SCOPED_TRACE(mistake.pattern);
    const RegexSyntaxError error = error_of(mistake.pattern);
    EXPECT_EQ(error.offset, mistake.offset);
    EXPECT_THAT(error.what(), HasSubstr(mistake.message));
    EXPECT_THAT(error.fix, HasSubstr(mistake.fix));
  }
}

TEST(RegexSyntax, PointsAtTheMistakeInTheUsersPattern) {
  expect_reported({
      {R"(é\s(a)", 4, "never closed", R"(\()"},
      {"ab)", 2, "closes nothing", R"(\))"},
      {"x[ab", 1, "never closed", R"(\[)"},
      {"x[z-a]", 2, "not a range", R"(\-)"},
      {"*a", 0, "nothing to repeat", R"(\*)"},
      {"c+++", 3, "another repetition", R"(\+)"},
      {"a{3,2}", 1, "smaller count", "{2,3}"},
      {"ab\\", 2, "ends in a backslash", R"(\\)"},
      {R"((a)\2)", 3, "no group 2", ""},
      {"a(?i)b", 1, "must come first", "(?i:...)"},
      {"(?iz)", 3, "expected a flag", "a, i, m"},
      {"a(?<=b+)", 1, "look-behind", "each length"},
      {"(?P<a b>x)", 4, "cannot name a group", "letters"},
      {"(?P<a>x)(?P<a>y)", 8, "two groups", "rename"},
  });
}

TEST(RegexSyntax, GivesPythonsSpellingForOtherDialects) {
  expect_reported({
      {R"(a\h)", 1, R"(\h)", R"([ \t])"},
      {R"(a\Kb)", 1, R"(\K)", "look-behind"},
      {R"(\Qa\E)", 0, R"(\Q)", "backslash"},
      {R"([\p{L}])", 1, R"(\p)", "any letter"},
      {R"(a\z)", 1, R"(\z)", R"(\Z)"},
      {R"(\x{41})", 0, "2 hexadecimal digits", "without braces"},
      {"a(?<n>b)", 1, "no such group", "(?P<name>"},
      {"a(?R)", 1, "no such group", "recursion"},
      {"(*UTF)a", 0, "(*VERB)", "remove"},
  });
}

TEST(RegexSyntax, RefusesWhatItCannotMatchAsPythonDoes) {
  expect_reported({
      {R"(\N{EM DASH})", 0, "not supported", R"(\uXXXX)"},
      {"a{65536}", 1, "not supported", "nest"},
      {"a{99999999999999999999999}", 1, "not supported", "nest"},
      {R"((?ai)(a)\1)", 8, "not supported", "(?u:"},
      {"(a*?){0,2}", 5, "can match nothing", "at least one character"},
      {"(?:(^)|a)+", 9, "can match nothing", "at least one character"},
      {"(a(?(1)b))", 5, "itself", ""},
      {"(?:(?:ab){999}){999}", 0, "beyond the regex engine", "simplify"},
  });
}

TEST(RegexSyntax, NestsTo256) {
  for (const std::string_view opener : {"(", "(?:", "(?i:", "(?="}) {
    EXPECT_TRUE(Regex(repeated(opener, 256) + "a" + repeated(")", 256)).search("a")) << opener;
  }
  EXPECT_EQ(error_of(repeated("(", 257) + repeated(")", 257)).offset, 256);
  EXPECT_THAT(error_of(repeated("(", 100'000)).what(), HasSubstr("deeper than 256"));
}

TEST(RegexSyntax, RefusesPatternsThatWouldBeSlowToCompile) {
  EXPECT_THAT(error_of(std::string(1'000'000, 'a')).what(), HasSubstr("too long"));
  EXPECT_THAT(error_of("(?i)" + repeated(R"([\S,])", 5000)).what(), HasSubstr("huge sets"));
}

TEST(EscapeRegex, MatchesExactlyItsText) {
  std::string text = "é😀";
  for (int byte = 0; byte < 256; ++byte) text += static_cast<char>(byte);
  for (const std::string flags : {"", "(?x)"}) {
    const Regex regex(flags + R"(\A)" + escape_regex(text) + R"(\Z)");
    EXPECT_TRUE(regex.search(text));
    EXPECT_FALSE(regex.search(text.substr(0, text.size() - 1) + "\xfe"));
  }
}

TEST(EscapeRegex, StaysDataInsideASet) {
  const Regex regex("^[" + escape_regex("^a-c]\\") + "]+$");
  EXPECT_TRUE(regex.search("\\]-^ca"));
  EXPECT_FALSE(regex.search("b"));
}

}  // namespace
}  // namespace tspec

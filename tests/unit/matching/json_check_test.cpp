// The comparison of the output as JSON.
#include "tests/unit/matching/verdicts.hpp"

namespace tspec {
namespace {

using namespace std::string_view_literals;
using testing::AllOf;
using testing::HasSubstr;
using testing::Optional;
using testing::StartsWith;

using Pairs = std::vector<std::pair<std::string_view, std::string_view>>;

std::string json(std::string_view text, std::string_view expected) {
  return report(expect_json(output(text), expected, JsonLayout::OneValue));
}

std::string json_lines(std::string_view text, std::string_view expected) {
  return report(expect_json(output(text), expected, JsonLayout::ValuePerLine));
}

TEST(ExpectJson, IgnoresHowAValueIsWritten) {
  const Pairs pairs = {{R"({"a":1,"b":[null]})", "{ \"b\": [null],\r\n \"a\": 1 }\n"},
                       {R"("\u00e9")", R"("é")"},
                       {"1", "1.0"},
                       {"0", "-0.0"},
                       {"-1200", "-1.2E+3"},
                       {"0.050", "5e-2"},
                       {"1e18", "1000000000000000000"},
                       {"-1e18", "-1000000000000000000"},
                       {"999999999999999999", "999999999999999999.0"},
                       {"1e30", "1000000000000000000000000000000"},
                       {"1", "\xEF\xBB\xBF 1"}};
  for (const auto& [left, right] : pairs) EXPECT_EQ(json(left, right), "holds") << left;
}

TEST(ExpectJson, NeverEquatesDifferentValues) {
  const Pairs pairs = {{"-1", "18446744073709551615"},
                       {"9007199254740993", "9007199254740992.0"},
                       {"18446744073709551616", "18446744073709551617"},
                       {"0.1", "0.10000000000000001"},
                       {"1e-400", "0"},
                       {"1e-99999999999", "1e-99999999998"},
                       {"1.5", "-1.5"},
                       {"1.5", R"("1.5")"},
                       {"true", "1"},
                       {"null", "false"},
                       {"[]", "{}"},
                       {"[1,2]", "[2,1]"},
                       {R"({"a":null})", "{}"},
                       {R"("a\u0000b")", R"("a\u0000c")"}};
  for (const auto& [left, right] : pairs) {
    EXPECT_THAT(json(left, right), HasSubstr("differs")) << left;
    EXPECT_THAT(json(right, left), HasSubstr("differs")) << left;
  }
}

TEST(ExpectJson, SaysWhereTheOutputIsInvalid) {
  const Pairs pairs = {{"{\"a\":0,\n \"a\":1}", R"(line 2, column 4: the key "a" is repeated)"},
                       {R"({"a":1} x)", "line 1, column 9"},
                       {R"({"a":1}{"a":1})", "line 1, column 8"},
                       {"{\"a\":1}\0x"sv, "column 8: unexpected NUL"},
                       {"\xEF\xBB\xBF{\"a\":1}", "byte order mark"},
                       {"{\"a\":\"\xff\"}", "UTF-8"},
                       {R"({"a":1e999})", "too large"},
                       {R"({"a":1)", "column 7: unexpected end"}};
  for (const auto& [text, problem] : pairs) {
    EXPECT_THAT(json(text, R"({"a":1})"),
                AllOf(StartsWith("the output is not valid JSON"), HasSubstr(problem)));
  }
  EXPECT_THAT(json("\n", "1"), HasSubstr("is empty"));
  EXPECT_THAT(json('"' + std::string(1'000'000, 'x'), "1"), HasSubstr("closing quote"));
}

TEST(ExpectJson, InvalidTextIsNotEqualToItself) {
  EXPECT_THAT(json("[1,]", "[1,]"),
              StartsWith("the expected text is not valid JSON\nproblem: line 1, column 4"));
}

TEST(ExpectJson, NestsTo256) {
  const auto nested = [](std::size_t depth, const std::string& inner) {
    return std::string(depth, '[') + inner + std::string(depth, ']');
  };
  EXPECT_EQ(json(nested(256, "1"), nested(256, "1.0")), "holds");
  EXPECT_THAT(json(nested(256, "1"), nested(256, "2")), HasSubstr("wanted: 2\nfound: 1"));
  EXPECT_THAT(json(nested(257, "1"), "1"), HasSubstr("column 257: it nests deeper than 256"));
  EXPECT_THAT(json(nested(1'000'000, "1"), "1"), HasSubstr("deeper than 256"));
}

TEST(ExpectJson, NamesTheFirstDifference) {
  EXPECT_EQ(json(R"({"a b":[1,{"n":2.50}]})", R"({"a b":[1,{"n":3}]})"),
            R"(the output differs from the expected JSON at $["a b"][1].n
wanted: 3
found: 2.5
@@ -2,7 +2,7 @@
   "a b": [
     1,
     {
-      "n": 3
+      "n": 2.5
     }
   ]
 }
)");
  EXPECT_THAT(json(R"({"a":[1]})", "{}"),
              HasSubstr("at $.a\nwanted: nothing\nfound: an array of size 1"));
}

TEST(ExpectJson, ShowsALateDifferenceInAHugeDocument) {
  const std::string start = "[" + repeated("1,", 200'000);
  EXPECT_THAT(json(start + "2]", start + "3]"), AllOf(HasSubstr("$[200000]"), HasSubstr("-3\n+2")));
}

TEST(ExpectJson, ComparesAValuePerLine) {
  EXPECT_EQ(json_lines("1\r\n\n \n[ 2 ]", "1.0\n[2]\n"), "holds");
  EXPECT_THAT(json_lines("1\n\n[3]\n", "1\n[2]"), StartsWith("line 3 of the output differs"));
  EXPECT_EQ(json_lines("1\n", "1\n2"), "the output has 1 JSON line, not 2\nfirst missing: 2\n");
  EXPECT_EQ(json_lines("1\n2\n", "1"), "the output has 2 JSON lines, not 1\nfirst extra: 2\n");
  EXPECT_THAT(json_lines("1\n2 3\n", "1\n2"), HasSubstr("line 2, column 3"));
  EXPECT_THAT(json_lines("", "1"), HasSubstr("has 0 JSON lines"));
}

TEST(JsonProblem, DependsOnTheLayout) {
  EXPECT_EQ(json_problem("1\n2\n", JsonLayout::ValuePerLine), std::nullopt);
  EXPECT_THAT(json_problem("1\n2\n", JsonLayout::OneValue),
              Optional(StartsWith("line 2, column 1")));
  EXPECT_EQ(json_problem("[\n]", JsonLayout::OneValue), std::nullopt);
  EXPECT_THAT(json_problem("[\n]", JsonLayout::ValuePerLine), Optional(StartsWith("line 1")));
  EXPECT_THAT(json_problem("", JsonLayout::OneValue), Optional(HasSubstr("end of input")));
}

}  // namespace
}  // namespace tspec

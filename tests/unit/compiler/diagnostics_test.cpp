// Every diagnostic code, and that one mistake is reported once.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include "tests/unit/compiler/checked.hpp"

namespace tspec {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

// For the codes whose fault cannot be printed.
std::unique_ptr<Checked> provoke(Code code) {
  switch (code) {
    case Code::FileTooLarge:
      return std::make_unique<Checked>("USE ./b.tspec",
                                       Files{{"b.tspec", std::string(kMaxFileBytes + 1, '#')}});
    case Code::NotText: return std::make_unique<Checked>("NAME caf\xe9");
    case Code::LimitExceeded: return std::make_unique<Checked>("LET a = " + repeated("(", 300));
    case Code::FlakyExpiring:
      return std::make_unique<Checked>("NAME t\nRUN x\nEXPECT y\nFLAKY until=1970-01-10\n");
    case Code::UnknownTest:
      return std::make_unique<Checked>("NAME t\nRUN x\nEXPECT y\n",
                                       Files{{"project.tspec", "POLICY\nDISABLE a.u reason=r\n"}});
    default: return nullptr;
  }
}

TEST(Diagnostics, EveryCodeIsProvokedByItsExampleAndByNothingInItsCure) {
  for (const CodeSpec& spec : all_codes()) {
    SCOPED_TRACE(spec.name);
    const auto wrong = spec.wrong.empty() ? provoke(spec.code)
                                          : std::make_unique<Checked>(std::string(spec.wrong));
    ASSERT_TRUE(wrong) << "this code has no test";
    const std::vector<Diagnostic> found = wrong->diagnostics.sorted();
    EXPECT_FALSE(found.empty());
    for (const Diagnostic& each : found) {
      EXPECT_EQ(each.code, spec.code) << wrong->report();
      EXPECT_TRUE(each.span.file);
      EXPECT_NE(each.fix, "");
    }
    EXPECT_THAT(wrong->report(), HasSubstr("^"));
    EXPECT_EQ(wrong->diagnostics.has_errors(), spec.severity == Severity::Error);
    EXPECT_EQ(Checked(std::string(spec.right)).report(), "");
  }
}

TEST(Diagnostics, AllErrorsOfAFileComeInOneGo) {
  EXPECT_THAT(Checked("NAME a\nRUN x\nEXPCET y\n\n"
                      "NAME b\nRUN {{nobody}}\nEXPECT (\nTIMEOUT soon\n\n"
                      "NAME b\nRUN x\nASSERT 1 + \"a\" == 2\nASSERT (\n")
                  .findings(),
              ElementsAre("unknown-directive@3", "unknown-name@6", "bad-regex@7", "bad-argument@8",
                          "duplicate-name@10", "type-mismatch@12", "bad-expression@13"));
}

TEST(Diagnostics, OneMistakeIsOneError) {
  const std::string rest = "\nRUN x\nEXPECT y\n";
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"NAME t\nRNU x\nEXPECT y", "unknown-directive@2"},
      {"NAEM t" + rest, "unknown-directive@1"},
      {"NAME t" + rest + "\nEXPECT a\nEXPECT b\nTIMEOUT 1", "misplaced-directive@5"},
      {"SUITE\nTIMEOUT soon\n\nNAME a" + rest + "\nNAME b" + rest, "bad-argument@2"},
      {"LET a = no\nLET b = [a + 1]\nNAME t" + rest + "ASSERT len(b) > a", "unknown-name@1"},
      {"LET a = (\nNAME t\nEXPECT {{a}}\nASSERT output matches \"{{a}}\"" + rest,
       "bad-expression@1"},
      {"FN f(x: imt) -> int = x\nLET a = f(1) + 1", "unknown-name@1"},
      {"NAME t\nEACH a in 3\nSTDIN {{a}}" + rest, "type-mismatch@2"},
      {"NAME t\nTABLE\n  a:imt\n  1" + rest + "ASSERT a == 1", "bad-table@3"},
      {"VAR a {{a}}\nNAME t\nRUN {{a}}\nEXPECT y", "cycle@1"},
      {"VAR a= \"\"\nNAME t" + rest, "bad-argument@1"},
      {"VAR a\nNAME t\nRUN {{a}}\nRETURN_CODE 0", "bad-argument@3"},
      {"NAME t\nEACH a in [1, 0]\nEACH b in [1 // a]" + rest + "\nNAME u" + rest,
       "evaluation-failed@3"},
      {"NAME t" + rest + "THEN z\nTIMEOUT 1", "misplaced-directive@5"},
      {"NAME t\nFILE a\nFILE ./a" + rest, "bad-fixture@3"},
      {"NAME t\nTTY\nEXPECT_STDERR a" + rest, "conflicting-directives@2"},
      {"NAME t\nNEW_PIDNS" + rest, "missing-directive@2"},
      {"NAME t\nPROG a" + rest, "conflicting-directives@2"},
      {"NAME t\nRUN= \"a\\0\"\nEXPECT y", "bad-argument@2"},
      {"SERVICE s\nRUN x\nNEEDS s", "cycle@3"},
      {"LET TMP = 1", "duplicate-definition@1"},
      {"TYPE A = list[A]", "cycle@1"},
      {"FN f(a: int) -> int = a\nLET b = f(1, a: 2)", "bad-call@2"},
      {"FN f(a: int) -> int = a\nLET b = f()", "bad-call@2"},
      {"TYPE P = {x: int}\nLET b = P(y: 1)", "bad-call@2"},
      {"TYPE P = {x: int}\nLET b = P(x: 1).y\n\nNAME t" + rest, "unknown-name@2"},
      {"LET a = [1, \"b\"]", "type-mismatch@1"},
      {"LET a = 1 if 2 else 3", "type-mismatch@1"},
      {"LET a = 1s < 2", "type-mismatch@1"},
      {"LET a = 9223372036854775808", "bad-expression@1"},
  };
  for (const auto& [suite, finding] : cases) {
    EXPECT_THAT(Checked(suite).findings(), ElementsAre(finding)) << suite;
  }
}

TEST(Diagnostics, AllowSilencesAWarningButNoError) {
  const std::string test = "\nNAME t\nRUN x\nEXPECT a*\n";
  EXPECT_EQ(Checked("ALLOW cannot-fail\n" + test).report(), "");
  EXPECT_THAT(Checked("ALLOW no-check").findings(), ElementsAre("bad-argument@1"));
  EXPECT_THAT(Checked("ALLOW duplicate-name\n" + test + test).ids(), ElementsAre("a.t", "a.t #2"));
}

TEST(Limits, RefuseWhatWouldGrowWithoutEnd) {
  std::string doubling = "VAR v0 " + std::string(1000, 'x') + "\n";
  std::string chain = "LET v1000 = 1\n";
  for (int i = 0; i < 40; ++i)
    doubling += fmt::format("VAR v{0} {{{{v{1}}}}}{{{{v{1}}}}}\n", i + 1, i);
  for (int i = 0; i < 1000; ++i) chain += fmt::format("LET v{} = v{}\n", i, i + 1);
  for (const std::string& suite : {doubling, chain, repeated("junk\n", 2000),
                                   "NAME t\nRUN x\nEXPECT " + repeated("{{PORT}}", 257),
                                   std::string("FN f(x: T) -> int = f([x])\nLET a = f(1)")}) {
    EXPECT_THAT(Checked(suite).findings(), Contains(StartsWith("limit-exceeded")));
  }
}

TEST(Limits, OnlyTheFirstUnknownNamesAreComparedWithAllOthers) {
  const std::string suite = "LET colour = 1\n\nNAME t\nRUN x\n";
  const Checked checked(suite + repeated("ASSERT color\n", 500));
  const auto found = checked.diagnostics.sorted();
  EXPECT_THAT(found.front().fix, HasSubstr("`colour`"));
  EXPECT_THAT(found.back().fix, HasSubstr("define it"));
}

TEST(Limits, TypesThatShareTheirPartsAreNotWalkedAsTrees) {
  std::string suite = "TYPE T0 = int\nFN f(x: T60) -> T60 = f(x)\n";
  for (int i = 0; i < 60; ++i)
    suite += fmt::format("TYPE T{0} = list[{{a: T{1}, b: T{1}}}]\n", i + 1, i);
  EXPECT_EQ(Checked(suite).report(), "");
}

TEST(Limits, AnEmptyListEndsTheWalkThroughHugeOnes) {
  EXPECT_THAT(
      Checked("NAME t\nEACH a in range(9999)\nEACH b in range(9999)\nEACH c in range(9999)\n"
              "EACH d in []\nRUN x\nEXPECT y")
          .findings(),
      ElementsAre("no-items@5"));
}

}  // namespace
}  // namespace tspec

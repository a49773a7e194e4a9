// What suites mean: layers, names, modules, stages and expansion.
#include <gmock/gmock.h>

#include "compiler/expand/expand.hpp"
#include "compiler/expand/resolve.hpp"
#include "tests/unit/compiler/checked.hpp"

namespace tspec {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

const std::string kBody = "RUN x\nEXPECT y\n";

TEST(Layers, TheNearerValueWinsAndListsAddUp) {
  const auto block = [](const std::string& n) {
    return "TIMEOUT " + n + "\nENV K=" + n + "\nSETUP s" + n + "\nCLEANUP c" + n + "\nTAGS g" + n +
           "\n";
  };
  Checked checked("USE ./m.tspec\n\nSUITE\n" + block("3") + "\nNAME t\n" + block("4") + kBody +
                      "\nNAME u\n" + kBody,
                  {{"project.tspec", "SUITE\n" + block("1")}, {"m.tspec", "SUITE\n" + block("2")}});
  EXPECT_THAT(checked.texts(Op::timeout), ElementsAre("4"));
  EXPECT_THAT(checked.texts(Op::timeout, 1), ElementsAre("3"));
  EXPECT_THAT(checked.texts(Op::env), ElementsAre("K", "1", "K", "2", "K", "3", "K", "4"));
  EXPECT_THAT(checked.texts(Op::setup, 1), ElementsAre("s1", "s2", "s3"));
  EXPECT_THAT(checked.texts(Op::cleanup), ElementsAre("c4", "c3", "c2", "c1"));
  EXPECT_THAT(checked.tests[0].identity.tags, ElementsAre("g1", "g2", "g3", "g4"));
}

TEST(Layers, OffTurnsAFlagOff) {
  const Checked checked("SUITE\nSERIAL\n\nNAME t\n" + kBody + "\nNAME u\nSERIAL off\n" + kBody);
  EXPECT_EQ(std::ranges::count(checked.tests.at(0).procedure->steps, Op::serial, &Step::op), 1);
  EXPECT_EQ(std::ranges::count(checked.tests.at(1).procedure->steps, Op::serial, &Step::op), 0);
}

TEST(Layers, ASuitesChecksHoldForTheFirstCommandAndItsProhibitionsForAll) {
  Checked checked(
      "SUITE\nEXPECT a\nEXPECT_NONE b\nRETURN_CODE 3\n\nNAME t\nRUN x\nTHEN z\nEXPECT c");
  EXPECT_THAT(checked.texts(Op::expect_match), ElementsAre("a", "c"));
  EXPECT_THAT(checked.texts(Op::expect_no_match), ElementsAre("b", "b"));
  EXPECT_THAT(checked.texts(Op::expect_exit), ElementsAre("3"));
}

TEST(Names, ADefaultSeesTheNearestDefinition) {
  Checked checked(
      "VAR flags -a\nLET n = 1\nLET twice = 2 * n\n\nSUITE\nRUN x {{flags}} {{twice}}\nEXPECT y\n\n"
      "NAME t\n\nNAME u\nVAR flags {{flags}} -b\nLET n = n + 4\n\nNAME v\n");
  EXPECT_THAT(checked.texts(Op::run, 0), ElementsAre("x -a '2'"));
  EXPECT_THAT(checked.texts(Op::run, 1), ElementsAre("x -a -b '10'"));
  EXPECT_THAT(checked.texts(Op::run, 2), ElementsAre("x -a '2'"));
}

TEST(Names, SetWinsOverEveryVarAndIsText) {
  Checked checked("NAME t\nVAR a old\nRUN {{a}} {{b}}\nEXPECT y", {}, [](CheckRequest& request) {
    request.settings = {{"a", "new 'one'"}, {"b", "{{a}}"}, {"c", ""}};
  });
  EXPECT_THAT(checked.texts(Op::run), ElementsAre("new 'one' {{a}}"));
  EXPECT_THAT(checked.program->unused_settings, ElementsAre(testing::Key("c")));
}

TEST(Names, PlainPlacesTakeTheValueUnsplit) {
  Checked checked(
      "NAME t\nLET v = \"a 'b\"\nENV K={{v}} L=\"{{v}} c\"\nFILE {{v}}\n  {{v}}\nSTDIN {{v}}\n" +
      kBody);
  EXPECT_THAT(checked.texts(Op::env), ElementsAre("K", "a 'b", "L", "a 'b c"));
  EXPECT_THAT(checked.texts(Op::file), ElementsAre("a 'b", "a 'b\n"));
  EXPECT_THAT(checked.texts(Op::input), ElementsAre("a 'b\n"));
}

TEST(Names, AValueIsRefusedBeforeItsStage) {
  for (const std::string early :
       {"SETUP {{BEFORE_PID}}\nBEFORE b", "SETUP {{output}}", "EACH a in [TMP]", "EXCLUDE PORT > 1",
        "SERIAL if exit_code == 0", "SKIP reason=r if output == \"\"", "TAGS {{PORT}}",
        "STDIN {{g}}\nEXPECT (?P<g>.)", "EACH a in [b]\nEACH b in [1]", "STDIN {{PROG}}",
        "REQUIRES {{s.port}}\nNEEDS s"}) {
    EXPECT_THAT(Checked("NAME t\n" + early + "\n" + kBody + "\nSERVICE s\nRUN z").findings(),
                ElementsAre("not-known-yet@2"))
        << early;
  }
  EXPECT_THAT(Checked("FN f() -> string = TMP").findings(), ElementsAre("not-known-yet@1"));
  EXPECT_THAT(Checked("NAME t\nRUN x\nASSERT g == \"\"\nTHEN z\nEXPECT (?P<g>.)").findings(),
              ElementsAre("not-known-yet@3"));
}

TEST(Modules, LoadOnceAndFromTheirUsersFolder) {
  Checked checked(
      "USE ./lib/b.tspec\nUSE ./lib/c.tspec\n\nNAME t\nLET n = f()\nRUN x {{n}}\nEXPECT y",
      {{"lib/b.tspec", "USE ./c.tspec\nFN f() -> int = g() + 1"},
       {"lib/c.tspec", "FN g() -> int = 1\n\nSUITE\nSETUP once"}});
  EXPECT_THAT(checked.texts(Op::run), ElementsAre("x '2'"));
  EXPECT_THAT(checked.texts(Op::setup), ElementsAre("once"));
}

TEST(Modules, ACircleIsOneError) {
  EXPECT_THAT(Checked("USE ./b.tspec", {{"b.tspec", "\nUSE ./a.tspec"}}).findings(),
              ElementsAre("cycle@2"));
  EXPECT_THAT(Checked("SUITE\nEXTENDS b", {{"b.tspec", "\nSUITE\nEXTENDS a"}}).findings(),
              ElementsAre("cycle@3"));
}

TEST(Extends, RunsTheBasesTestsWithTheHeirsNames) {
  const std::string base = "SUITE base\nABSTRACT\nTIMEOUT 1\n\nNAME t\nRUN {{tool}}\nEXPECT y";
  Checked checked("SUITE\nEXTENDS base\nVAR tool mine\nTIMEOUT 2\n\nNAME u\n" + kBody,
                  {{"b.tspec", base}});
  EXPECT_THAT(checked.ids(), ElementsAre("a.t", "a.u"));
  EXPECT_THAT(checked.texts(Op::run), ElementsAre("mine"));
  EXPECT_THAT(checked.texts(Op::timeout), ElementsAre("2"));
  const Checked alone(base);
  EXPECT_EQ(alone.report(), "");
  EXPECT_THAT(alone.ids(), IsEmpty());
}

TEST(Expansion, SuitesThatShareAStemAreNamedByTheirPaths) {
  const Checked checked("NAME t\n" + kBody, {{"sub/a.tspec", "NAME t\n" + kBody}},
                        [](CheckRequest& request) { request.suites = request.all_suites; });
  EXPECT_THAT(checked.ids(), ElementsAre("a.t", "sub/a.t"));
}

TEST(Expansion, MultipliesLayersAndLeavesOutWhatIsExcluded) {
  Checked checked(
      "NAME t\nLET top = a + 1\nEACH b in range(top)\nEXCLUDE a == 2 and b == 1\n" + kBody,
      {{"project.tspec", "SUITE\nMATRIX a = [1, 2]"}});
  EXPECT_THAT(checked.ids(),
              ElementsAre("a.t[a=1,b=0]", "a.t[a=1,b=1]", "a.t[a=2,b=0]", "a.t[a=2,b=2]"));
  const Expansion narrowed =
      expand(*checked.program, checked.world, {{"a", {"2", "3"}}}, checked.diagnostics);
  EXPECT_EQ(narrowed.tests.size(), 2);
  EXPECT_EQ(narrowed.unmatched, (Narrowing{{"a", {"3"}}}));
}

TEST(Expansion, TableColumnsHaveTheirTypes) {
  Checked checked(
      "NAME t\nTABLE\n  n:int | w:words | d:duration\n  2 | a 'b c' | 1m\n"
      "LET m = n * d\nRUN x {{w}} {{m}}\nEXPECT y");
  EXPECT_THAT(checked.texts(Op::run), ElementsAre("x 'a' 'b c' '120s'"));
}

TEST(Expansion, AHashFollowsWhatRunsAndNotTheCheckout) {
  const auto hash = [](const std::string& lines, const std::string& root) {
    Checked checked("NAME t\nRUN x {{ROOT}}/f\n" + lines);
    return hash_of(checked.tests.at(0), World{root}, checked.code());
  };
  EXPECT_EQ(hash("EXPECT a", "/one"), hash("EXPECT b", "/it's other"));
  EXPECT_NE(hash("EXPECT a", "/one"), hash("EXPECT a\nENV K=1", "/one"));
}

}  // namespace
}  // namespace tspec

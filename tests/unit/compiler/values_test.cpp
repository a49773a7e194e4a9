// Values stay data: in commands that real shells run, and in regexes. Every command here is a
// stub with an invented name, and nothing else is on the PATH.
#include <fmt/core.h>
#include <gmock/gmock.h>
#include <sys/wait.h>

#include <cstdlib>
#include <random>

#include "base/files.hpp"
#include "base/linux/spawn.hpp"
#include "base/strings.hpp"
#include "base/visible.hpp"
#include "runtime/regex/regex.hpp"
#include "tests/unit/compiler/checked.hpp"

namespace tspec {
namespace {

using testing::Each;
using testing::ElementsAre;

const Strings kShells = {"/bin/dash", "/bin/bash"};

unsigned long setting(const char* name, unsigned long fallback) {
  const char* const value = std::getenv(name);
  return value == nullptr ? fallback : std::stoul(value);
}

class Dice {
 public:
  std::size_t below(std::size_t limit) { return engine_() % limit; }
  const std::string& pick(const Strings& choices) { return choices[below(choices.size())]; }

  std::string awkward_text() {
    // clang-format off
    static const Strings parts = {
        "'", "\"", "\\", "\n", " ", "\t", "\r", "`", "$", "$(", ")", "${", "}", "{", ",", "*", "?",
        "[zq]", "~", "#", ";", "&&", "|", "<", "-", "--", "=", "%", "!", "^", "+", "é", "日本", "\x01",
        "\x7f", "\\\n", "'\\''", "{{v}}", "$HOME", "\\1", "$(zq_intruder)", "`zq_intruder`",
        "; zq_intruder ;", "\nzq_intruder\n", "\nzq_end\n"};
    // clang-format on
    std::string text;
    for (std::size_t count = below(7); count > 0; --count) text += pick(parts);
    return text;
  }

 private:
  std::mt19937 engine_{setting("TSPEC_VALUES_SEED", 1)};
};

// Runs commands, and gives back what the stubs logged.
class Stubs {
 public:
  Stubs() {
    const auto stub = [&](const std::string& name, const std::string& body) {
      create_file(folder_.path + "/bin/" + name, "#!/bin/sh\n" + body + "\n", 0755);
    };
    stub("zq_record", R"(for word do printf '%s\0' "$word"; done >>"$ZQ_LOG")");
    stub("zq_intruder", R"(printf 'INTRUDER\0' >>"$ZQ_LOG")");
    stub("zq_ignore", "");
    stub("zq_end", "");
    create_file(folder_.path + "/work/zq_ignore", "", 0644);
  }

  Strings run(const std::string& shell, const std::string& command) {
    const std::string log = folder_.path + "/log";
    std::filesystem::remove(log);
    create_file(log, "", 0644);
    const std::string work = folder_.path + "/work";
    const pid_t child = spawn({{shell, "-c", command},
                               {"PATH=" + folder_.path + "/bin", "ZQ_LOG=" + log, "HOME=" + work},
                               work});
    waitpid(child, nullptr, 0);
    const std::string logged = read_file(log, 1 << 20);
    const auto words = split(logged, {"\0", 1});
    return {words.begin(), words.end() - 1};
  }

 private:
  ScratchFolder folder_;
};

std::string test_of(const std::string& command, const std::string& value, std::size_t number = 0) {
  const std::string escaped =
      replace_all(literal_of(replace_all(command, "{{v}}", "@")), "@", "{{v}}");
  return fmt::format("NAME t{}\nLET v = {}\nRUN= {}\nRETURN_CODE 0\n\n", number, value, escaped);
}

// A word, and the text that it has around its value.
struct Spelling {
  std::string word;
  std::string before;
  std::string after;
};

const std::vector<Spelling> kSpellings = {
    {"{{v}}"},
    {"'{{v}}'"},
    {"\"{{v}}\""},
    {"a{{v}}b", "a", "b"},
    {"--key={{v}}", "--key="},
    {"'a \"{{v}}\" b'", "a \"", "\" b"},
    {"\"a '{{v}}' b\"", "a '", "' b"},
    {R"("\"{{v}}\\")", "\"", "\\"},
    {R"(\'{{v}}\")", "'", "\""},
    {R"('a\'{{v}})", "a\\"},
    {"$zq_unset{{v}}b", "", "b"},
    {"\"$zq_unset{{v}}\""},
    {"\"${zq_unset:-\"}\"}{{v}}\"", "}"},
    {"\"$(zq_ignore \")\" '\"'){{v}}\""},
    {"\"`zq_ignore`{{v}}\""},
    {"$((1 + (2))){{v}}", "3"},
    {"a#{{v}}#", "a#", "#"},
    {"\"a\n#{{v}}\n\"", "a\n#", "\n"},
    {"a\\\n{{v}}", "a"},
};

// Each holds a command at %.
const Strings kSurroundings = {
    "%",
    "zq_ignore $(%\n)",
    "zq_ignore \"$( %\n)\"",
    "zq_ignore \"'$( % )'\"",
    "zq=$( % )",
    "( % )",
    "{ %; }",
    "zq_ignore | %",
    "zq_ignore &&\n%",
    "zq_ignore |\\\n  %",
    "# it's \"a comment $( \\\n%",
    "zq_ignore <<zq_end\nit's \" $zq\nzq_end\n%",
    "zq_ignore <<'zq_end'\n$( ` \\\nzq_end\n%",
    "zq_ignore <<-zq_end <<\\zq_other\n\t'\n\tzq_end\n\"\nzq_other\n%",
    "zq_ignore <<zq_end\n$(zq_ignore ')')\nzq_end\n%",
    "zq_ignore ${zq:-'\"'} ${#zq} $# $$ $((1 << 2)); %",
    "if zq_ignore; then %; fi",
    "for zq in 1; do %; done",
};

// Only outside $( ).
const Strings kOutermost = {"%", "case zq in a|b) ;; (c) ;; *) %;; esac"};

TEST(ValuesInCommands, ArriveAsTheirBytesInEveryContext) {
  Dice dice;
  std::string suite;
  std::vector<Strings> expected;
  for (std::size_t i = 0; i < 2 * kSpellings.size() * kSurroundings.size(); ++i) {
    const auto& [word, before, after] = kSpellings[i % kSpellings.size()];
    std::string command = replace_all(kSurroundings[i / kSpellings.size() % kSurroundings.size()],
                                      "%", "zq_record first " + word + " last");
    if (dice.below(2) == 0)
      command = replace_all(dice.pick(kSurroundings), "%", "{ " + command + "\n}");
    command = replace_all(dice.pick(kOutermost), "%", command);

    const bool is_list = dice.below(3) == 0;
    Strings items(is_list ? 1 + dice.below(3) : 1);
    Strings literals;
    for (std::string& item : items) literals.push_back(literal_of(item = dice.awkward_text()));
    suite += test_of(command, is_list ? "[" + join(literals, ", ") + "]" : literals[0], i);
    items.front().insert(0, before);
    items.back() += after;
    items.insert(items.begin(), "first");
    items.emplace_back("last");
    expected.push_back(items);
  }
  Checked checked(suite);
  Stubs stubs;
  for (std::size_t i = 0; i < expected.size(); ++i) {
    const std::string command = checked.texts(Op::run, i).at(0);
    for (const std::string& shell : kShells) {
      ASSERT_EQ(stubs.run(shell, command), expected[i]) << shell << "\n" << visible(command);
    }
  }
}

TEST(ValuesInCommands, AnEmptyListLeavesNoWordAndJoinsNothing) {
  const std::vector<std::pair<std::string, Strings>> cases = {
      {"zq_record a {{v}} '{{v}}' \"{{v}}\" b", {"a", "b"}},
      {"zq_record a {{v}}\\\n b", {"a", "b"}},
      {"zq_record {{v}}#a b", {"#a", "b"}},
      {"zq_record \"{{v}}\"#a b", {"#a", "b"}},
      {"zq=1; zq_record $zq{{v}}b", {"1b"}},
      {"zq_record {{v}}~", {"~"}},
      {"zq_record 2{{v}}>zq_out", {"2"}},
  };
  Stubs stubs;
  for (const auto& [written, words] : cases) {
    const std::string command = Checked(test_of(written, "[]")).texts(Op::run).at(0);
    for (const std::string& shell : kShells) EXPECT_EQ(stubs.run(shell, command), words) << command;
  }
}

TEST(ValuesInCommands, AreRefusedWhereQuotingDoesNotHelp) {
  for (const std::string command : {
           "zq `zq {{v}}`",
           "zq \"`zq '{{v}}'`\"",
           "zq ${zq:-{{v}}}",
           "zq $(( {{v}} ))",
           "(( {{v}} ))",
           "zq $[{{v}}]",
           "zq $'{{v}}'",
           "zq ${{v}}",
           "zq \\{{v}}",
           "zq <<E\n{{v}}\nE",
           "zq <<'E'\n{{v}}\nE",
           "zq <<{{v}}",
           "zq <<'E\"'\nE\n{{v}}",
           "zq <<\"'E\"\nE\n{{v}}",
           "zq <<\\\\E\nE\n{{v}}",
           "zq <<E\nE\\\n\n{{v}}",
           "zq <<E\n$(zq '\nE\n{{v}}')\nE",
           "zq <<E $(zq\nE\n{{v}})\nE",
           "zq $(zq <<E\nE) '\nE\n{{v}}'",
           "((zq<<E))\n{{v}}\nE",
           "zq $[1<<E ]\n{{v}}\nE",
           "zq \"$((zq) ; zq {{v}})\"",
           "zq \"$(case a in a) zq {{v}};; esac)\"",
           "zq \"$$(zq \"{{v}}\")\"",
           "zq \"${zq:-$'}'}\"{{v}}",
           "zq[{{v}}]=1",
           "zq\\\n[{{v}}]=1",
           "zq=([ {{v}} ]=1)",
           "zq=(a | b); zq {{v}}",
           "zq {zq[{{v}}]}>zq_out",
           "[[ {{v}} -eq 1 ]]",
           "[[ a && 1 -lt \"{{v}}\" ]]",
           "[[ -v {{v}} ]]",
           "[[ a =~ (#'\n{{v}}') ]]",
           "zq >&{{v}}",
           "zq 1>& \"{{v}}\"",
       }) {
    EXPECT_THAT(Checked(test_of(command, "\"a\"")).findings(), ElementsAre("unsafe-value@3"))
        << command;
  }
}

TEST(ValuesInCommands, AListIsRefusedWhereItsSecondItemWouldBeRun) {
  for (const std::string command :
       {"ZQ={{v}} zq", "ZQ+=\"a {{v}}\" zq", ">{{v}} zq", "<<< {{v}} zq", "zq $(ZQ={{v}} zq)"}) {
    EXPECT_THAT(Checked(test_of(command, "[\"a\"]")).findings(), ElementsAre("unsafe-value@3"))
        << command;
    EXPECT_EQ(Checked(test_of(command, "\"a\"")).report(), "");
  }
  for (const std::string command : {"ZQ=$(zq {{v}})", "ZQ=({{v}})", "zq <(zq {{v}}) >a {{v}}"}) {
    EXPECT_EQ(Checked(test_of(command, "[\"a\"]")).report(), "");
  }
}

TEST(ValuesInCommands, IntegersGoWhereverDigitsAreDigits) {
  for (const std::string command :
       {"zq `zq {{v}}`", "zq $((1 + {{v}}))", "zq <<E\n\\${{v}} {{v}}\nE", "zq <<'E'\n${{v}}\nE",
        "zq >&{{v}}", "[[ 1 -eq {{v}} ]]"}) {
    EXPECT_THAT(Checked(test_of(command, "7")).texts(Op::run),
                ElementsAre(replace_all(command, "{{v}}", "7")));
  }
  for (const std::string command : {"zq <<E\n${{v}}\nE", "zq `zq $a{{v}}`", "zq $(($a{{v}}))"}) {
    EXPECT_THAT(Checked(test_of(command, "7")).findings(), ElementsAre("unsafe-value@3"))
        << command;
  }
}

TEST(ValuesInCommands, AreRefusedInOtherLanguages) {
  const std::string test = "NAME t\nLET v = 1\nRETURN_CODE 0\n";
  EXPECT_THAT(Checked(test + "RUN zq {{v}}\nSHELL fish").findings(), ElementsAre("unsafe-value@4"));
  EXPECT_THAT(Checked(test + "PROG {{v}}\nINTERPRETER zq {{PROG}}").findings(),
              ElementsAre("unsafe-value@4"));
}

// Nested shell syntax with stray signs in it, which need not be a valid command.
std::string tangle(Dice& dice, int depth) {
  // clang-format off
  static const Strings leaves = {
      "{{v}}", "{{v}}", "{{v}}", " {{v}} ", " ", "\n", "\nzq_end\n", "zq_ignore ", "'", "\"", "\\", "#",
      "$", "$$", "\\\n", ";", "|", "(", ")", "{", "}", ",", "[", "]", "=", ">&", "<<", "`", "$zq"};
  static const Strings nests = {
      "'%'", "\"%\"", "\"%\"", "$(zq_ignore %)", "$(%)", "`zq_ignore %`", "${zq:-%}", "${zq#%}", "$((%))",
      "$'%'", "$\"%\"", "$[%]", ";((%));", ";(zq_ignore %);", " #%\n", " <<zq_end\n%\nzq_end\nzq_ignore ",
      " <<'zq_end'\n%\nzq_end\nzq_ignore ", " <<zq_end %\n", ";case zq in zq) zq_ignore %;; esac;",
      ";[[ % -eq 1 ]];", ";[[ zq =~ % ]];", ";zq[%]=1;", ";zq=(%);", "{a,%}", "{%,a}", " <<<%"};
  // clang-format on
  std::string text;
  for (std::size_t count = 1 + dice.below(3); count > 0; --count) {
    const bool is_leaf = depth == 0 || dice.below(2) == 0;
    const std::string& chosen = dice.pick(is_leaf ? leaves : nests);
    text += is_leaf ? chosen : replace_all(chosen, "%", tangle(dice, depth - 1));
  }
  return text;
}

TEST(ValuesInCommands, NeverRunInGeneratedTangles) {
  const Strings values = {"zq[$(zq_intruder)]", "'$(zq_intruder)'\"$(zq_intruder)\"",
                          "\nzq_end\nzq_intruder\n", "`;zq_intruder;`$(zq_intruder)"};
  Dice dice;
  Stubs stubs;
  for (std::size_t accepted = 0; accepted < setting("TSPEC_VALUES_TANGLES", 1000);) {
    const std::string written = "zq_ignore " + tangle(dice, 3);
    std::string signs = written;
    std::erase_if(signs, [](char c) { return contains(" \n\\", {&c, 1}); });
    // A function could call itself without end.
    if (!contains(written, "{{v}}") || contains(signs, "()")) continue;
    Checked checked(test_of(written, literal_of(dice.pick(values))));
    if (checked.diagnostics.has_errors()) continue;
    ++accepted;
    const std::string command = checked.texts(Op::run).at(0);
    for (const std::string& shell : kShells) {
      EXPECT_EQ(stubs.run(shell, command), Strings{}) << shell << " " << in_quotes(written, 999);
    }
  }
}

TEST(ValuesInRegexes, MatchOnlyThemselves) {
  // A pattern, and how often the value stands in the text that it matches.
  const std::vector<std::pair<std::string, std::size_t>> patterns = {
      {"{{v}}", 1},
      {"{{v}}{2}", 2},
      {"{{v}}?", 0},
      {"(?x: {{v}} # [\n {{v}} )", 2},
      {"({{v}})\\1", 2}};
  Dice dice;
  std::string suite;
  Strings subjects;
  Strings claims;
  std::string definitions;
  for (std::size_t i = 0; i < 300; ++i) {
    const auto& [inner, times] = patterns[i % patterns.size()];
    const std::string value = dice.awkward_text();
    const std::string name = fmt::format("v{}", i);
    const std::string pattern = replace_all(
        literal_of("\\A<" + replace_all(inner, "{{v}}", "@") + ">\\Z"), "@", "{{" + name + "}}");
    subjects.push_back("<" + repeated(value, times) + ">");
    definitions += fmt::format("LET {} = {}\n", name, literal_of(value));
    suite += fmt::format("\nNAME t{}\nRUN zq\nEXPECT= {}\n", i, pattern);
    claims.push_back(fmt::format("{0} matches {1} and \"<zq>\" not matches {1}",
                                 literal_of(subjects.back()), pattern));
  }
  Checked checked(definitions + suite);
  for (std::size_t i = 0; i < subjects.size(); ++i) {
    const std::string pattern = checked.texts(Op::expect_match, i).at(0);
    EXPECT_TRUE(Regex(pattern).search(subjects[i])) << pattern;
    EXPECT_FALSE(Regex(pattern).search("<zq>")) << pattern;
  }
  EXPECT_THAT(evaluate_all(claims, definitions), Each("true"));
}

TEST(ValuesInRegexes, AnIntegerIsACountOnlyInsideBraces) {
  const auto pattern = [](const std::string& written) {
    return Checked("NAME t\nLET n = 12\nRUN zq\nEXPECT " + written).texts(Op::expect_match).at(0);
  };
  EXPECT_EQ(pattern("a{{{n}}}"), "a{12}");
  EXPECT_EQ(pattern("a{1,{{n}}}b{{{n}},}c{{{n}},{{n}}}"), "a{1,12}b{12,}c{12,12}");
  EXPECT_EQ(pattern("a,{{n}}?"), "a,(?:12)?");
  EXPECT_EQ(pattern("a{{{n}}?"), "a{(?:12)?");
}

TEST(ValuesInRegexes, AreRefusedInClassesAndComments) {
  for (const std::string pattern :
       {"[{{v}}]", "[^]{{v}}]", "(?x)a #{{v}}", "(?x)#[\\n[]{{v}}]", "(a(?#{{v}})"}) {
    const std::string test = "NAME t\nLET v = 1\nRUN zq\n";
    for (const std::string check : {"EXPECT= \"", "ASSERT output matches \""}) {
      EXPECT_THAT(Checked(test + check + pattern + '"').findings(), ElementsAre("unsafe-value@4"))
          << check << pattern;
    }
  }
}

TEST(ValuesInRegexes, StayDataThroughOperatorsAndInReplacements) {
  EXPECT_THAT(
      evaluate_all(
          {R"("x" not matches ("{{dot}}" if true else "y"))", R"("x" not matches "^" + "{{dot}}")",
           R"("xx" not matches "{{dot}}" * 2)", R"("x" not matches join(["{{dot}}", "y"], "|"))",
           R"("x" matches dot)", R"("aa" matches "^a{{{two}}}$")",
           R"_(sub("a", "(a)", "{{group}}\1") == group + "a")_"},
          "LET dot = \".\"\nLET two = 2\nLET group = r\"\\1\""),
      Each("true"));
}

}  // namespace
}  // namespace tspec

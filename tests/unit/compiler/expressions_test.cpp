// Expressions, compiled by the real JIT: against known answers, and against Python.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cstdlib>

#include "base/files.hpp"
#include "base/strings.hpp"
#include "runtime/process/helper.hpp"
#include "runtime/values/show.hpp"
#include "tests/unit/compiler/checked.hpp"

namespace tspec {
namespace {

using testing::ElementsAre;

const std::string kFolder = TSPEC_SOURCE_DIR "/tests/unit/compiler";

constexpr const char* kDefinitions = R"(
FN triangle(n: int) -> int = 0 if n <= 0 else n + triangle(n - 1)
FN scale(x: int, by: int = 2) -> int = x * by
FN last(items: list[T]) -> T = items[-1]
TYPE Tree = {name: string, kids: list[Tree]}
FN leaves(tree: Tree) -> list[string] =
    [tree.name] if tree.kids == [] else flatten([leaves(kid) for kid in tree.kids])
)";

// Each line is an expression, the separator and its answer. Returns how many there were.
std::size_t expect_answers(const std::string& lines, std::string_view separator,
                           const std::string& root = MemoryDisk::kRoot) {
  Strings expressions;
  Strings answers;
  for (const std::string_view line : split(lines, "\n")) {
    if (line.empty() || line.starts_with('#')) continue;
    expressions.emplace_back(split(line, separator).at(0));
    answers.emplace_back(split(line, separator).at(1));
  }
  const Strings results = evaluate_all(expressions, kDefinitions, root);
  for (std::size_t i = 0; i < results.size(); ++i) {
    const bool is_error = answers[i].starts_with("error: ");
    EXPECT_EQ(is_error ? results[i].substr(0, answers[i].size()) : results[i], answers[i])
        << expressions[i] << " gives " << results[i];
  }
  return results.size();
}

std::string library_cases() { return read_file(kFolder + "/library_cases.txt", kMaxFileBytes); }

TEST(Library, GivesTheKnownAnswers) {
  const ScratchFolder root;
  create_file(root.path + "/d/f.txt", "hi\n", 0600);
  create_file(root.path + "/bin/git", "#!/bin/sh\necho the subject\n", 0755);
  const std::string path = std::getenv("PATH");
  setenv("PATH", (root.path + "/bin").c_str(), 1);
  setenv("TSPEC_TEST_VARIABLE", "set", 1);
  EXPECT_GT(expect_answers(library_cases(), " => ", root.path), 0);
  setenv("PATH", path.c_str(), 1);
}

TEST(Library, EveryFunctionHasAKnownAnswer) {
  Strings signatures = {
#define FACT(...)
#define INTERNAL(symbol)
#define FUNCTION(symbol, signature) signature,
#include "runtime/plan/library.def"
  };
  const std::string prelude = read_file(TSPEC_SOURCE_DIR "/stdlib/prelude.tspec", kMaxFileBytes);
  for (const std::string_view line : split(prelude, "\n")) {
    if (line.starts_with("FN ")) signatures.emplace_back(line.substr(3));
    if (line.starts_with("GEN ")) signatures.emplace_back(line.substr(4));
  }
  // A generator's known answer is the value that it draws from a stored example.
  // Some need a MOCK or a terminal.
  std::string cases = library_cases() +
                      read_file(TSPEC_SOURCE_DIR "/tests/e2e/mocks.tspec", kMaxFileBytes) +
                      read_file(TSPEC_SOURCE_DIR "/tests/e2e/screens.tspec", kMaxFileBytes);
  const std::string stored =
      read_file(TSPEC_SOURCE_DIR "/tests/e2e/stored-examples.tspec", kMaxFileBytes);
  for (const std::string_view line : split(stored, "\n")) {
    if (line.starts_with("  FORALL ")) cases += line;
  }
  for (const std::string& signature : signatures) {
    const std::string call = signature.substr(0, signature.find('(') + 1);
    EXPECT_TRUE(std::ranges::any_of(std::string_view("\n ["), [&](char before) {
      return contains(cases, before + call);
    })) << signature;
  }
}

TEST(Expressions, AgreeWithPython) {
  const char* const seed = std::getenv("TSPEC_EXPRESSION_SEED");
  const auto lines = output_of({"python3", "python_values.py", seed ? seed : "1", "3000"}, kFolder);
  ASSERT_TRUE(lines) << "python_values.py failed";
  EXPECT_EQ(expect_answers(*lines, "\t"), 3000);
}

TEST(Expressions, MayNestToTheLimit) {
  Checked checked("NAME t\nLET n = " + repeated("abs(", 256) + "1" + repeated(")", 256) +
                  "\nRUN x {{n}}\nEXPECT y");
  EXPECT_THAT(checked.texts(Op::run), ElementsAre("x '1'"));
}

TEST(Expressions, AListTooLargeToWriteOutIsAnError) {
  const std::string huge = R"(["x" * 10000000] * 1000000)";
  Checked checked("NAME t\nLET v = " + huge + "\nRUN x {{v}}\nEXPECT y");
  EXPECT_THROW(checked.texts(Op::run), EvaluationError);
}

class Finished : public EvaluationContext {
 public:
  const CommandResult& outcome() override { return outcome_; }

 private:
  CommandResult outcome_{.output = "a\nb\n", .exit_code = 3};
};

Strings operands_of(const std::string& claim) {
  Checked checked("NAME t\nRUN x\nASSERT " + claim);
  Finished context;
  Arena arena;
  const MachineCode& code = checked.code();
  Evaluator evaluator(checked.world, code, checked.tests.at(0), context, arena);
  const auto& steps = checked.tests[0].procedure->steps;
  EXPECT_FALSE(evaluator.holds(*find_step<ExpectTrueStep>(steps)->condition));
  Strings shown;
  for (const auto& [source, value, type] : evaluator.observations) {
    shown.push_back(fmt::format("{} = {}", source, show_quoted(evaluator, value, *type)));
  }
  return shown;
}

TEST(Assert, ShowsTheOperandsThatWereEvaluated) {
  EXPECT_THAT(operands_of("len(lines(output)) == exit_code + 1"),
              ElementsAre(R"(output = "a\nb\n")", R"(lines(output) = ["a", "b"])",
                          "len(lines(output)) = 2", "exit_code = 3", "exit_code + 1 = 4"));
  EXPECT_THAT(operands_of("exit_code == 0 and output[9] == \"\""), ElementsAre("exit_code = 3"));
  EXPECT_THAT(operands_of("[n * 2 for n in [1, 2]] == []"),
              ElementsAre("[n * 2 for n in [1, 2]] = [2, 4]"));
}

}  // namespace
}  // namespace tspec

// What the fuzzers found stays mended, and their oracles, mutator and sandbox do their jobs.
#include <gtest/gtest.h>

#include "base/files.hpp"
#include "compiler/expand/expand.hpp"
#include "fuzz/directive_mutator.hpp"
#include "fuzz/harness.hpp"
#include "fuzz/sandbox.hpp"
#include "fuzz/shell_reader.hpp"
#include "fuzz/targets.hpp"

namespace tspec::fuzz {
namespace {

std::size_t replay(void (*target)(std::string_view), const std::filesystem::path& folder) {
  std::size_t count = 0;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    EXPECT_NO_THROW(target(read_file(entry.path(), kMaxFileBytes))) << entry.path();
    ++count;
  }
  return count;
}

TEST(Fuzzing, KeptFindingsStayMended) {
  const std::map<std::string, void (*)(std::string_view)> targets = {
      {"check", check},     {"format", format},     {"compile", compile}, {"regexes", regexes},
      {"quoting", quoting}, {"readers", readers},   {"mutants", mutants}, {"strict", strict},
      {"pages", pages},     {"patterns", patterns}, {"screens", screens}};
  std::size_t count = 0;
  for (const auto& entry : std::filesystem::directory_iterator(TSPEC_SOURCE_DIR "/fuzz/findings"))
    count += replay(targets.at(entry.path().filename()), entry.path());
  EXPECT_GT(count, 0U);
}

TEST(Fuzzing, TheSeedsOfReportsAreSound) {
  EXPECT_GT(replay(readers, TSPEC_SOURCE_DIR "/fuzz/reports"), 0U);
}

TEST(Fuzzing, TheShellReaderTellsGoodQuotingFromBad) {
  const Holes holes = {{'@', {"a 'b"}}};
  const auto agree = [&](std::string_view written, std::string_view rendered) {
    return read_as_shell(written, holes, true) == read_as_shell(rendered, {}, true);
  };
  EXPECT_TRUE(agree("zq @", R"(zq 'a '\''b')"));
  EXPECT_TRUE(agree(R"x(zq "$(zq "-@")" # @)x", R"x(zq "$(zq "-a 'b")")x"));
  EXPECT_FALSE(agree("zq @", R"(zq a \'b)"));
  EXPECT_FALSE(agree(R"(zq "@")", R"(zq "'a '\''b'")"));
  EXPECT_FALSE(agree("zq $x@", R"(zq $xa" 'b")"));
  EXPECT_FALSE(agree("zq `zq @`", R"(zq `zq "a 'b"`)"));
  EXPECT_FALSE(agree("zq <<E\n@\nE", "zq <<E\na 'b\nE"));
}

TEST(Fuzzing, TheCheckerAcceptsMostMutantsOfASuite) {
  constexpr int kMutants = 200;
  const std::string suite =
      "NAME a\nRUN a\nASSERT exit_code < 2\n\nPROPERTY b\nFORALL n = int(0, 9)\nASSERT n < 10\n";
  int accepted = 0;
  for (int seed = 0; seed < kMutants; ++seed) {
    const std::string mutant = mutate_directives(suite, seed);
    accepted += mutant != suite && !Project(files_of(mutant)).diagnostics.has_errors() ? 1 : 0;
  }
  EXPECT_GT(accepted, kMutants / 2);
}

TEST(Fuzzing, ExpressionsSeeOnlyTheScratchFolder) {
  const auto id_for = [](const std::string& item) {
    Project project(files_of("NAME a\nRUN a\nEXPECT a\nEACH x in [" + item + "]\n"));
    const std::vector<tspec::Test> tests =
        expand(*project.program, scratch_world(), {}, confined_library(), project.diagnostics)
            .tests;
    return tests.empty() ? project.diagnostics.sorted().at(0).message : tests[0].identity.id;
  };
  EXPECT_EQ(id_for(R"(glob("*.txt")[0])"), "a.a[x=a.txt]");
  EXPECT_EQ(id_for(R"(commit_message() + env("PATH"))"), "a.a[x=message]");
  for (const std::string call : {"read", "glob", "exists", "file_size", "file_mode"}) {
    EXPECT_EQ(id_for(call + R"(("/no-such-file"))"), "this leaves the sandbox");
    EXPECT_EQ(id_for(call + R"(("tools/../../no-such-file"))"), "this leaves the sandbox");
  }
}

}  // namespace
}  // namespace tspec::fuzz

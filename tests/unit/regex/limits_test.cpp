// Runaway searches end, and large honest ones succeed.
#include <gtest/gtest.h>

#include <csignal>
#include <cstdlib>

#include "runtime/regex/regex.hpp"

namespace tspec {
namespace {

constexpr std::chrono::milliseconds kBrief{30};
constexpr std::size_t kMegabyte = std::size_t{1} << 20;

bool runaway_gives_up() {
  try {
    Regex("(a|aa)+$").search(std::string(100, 'a') + "b", kBrief);
  } catch (const RegexGaveUp&) {
    return true;
  }
  return false;
}

TEST(RegexLimits, StopsExponentialBacktrackingEveryTime) {
  EXPECT_TRUE(runaway_gives_up());
  EXPECT_TRUE(runaway_gives_up());
}

TEST(RegexLimits, StopsAQuadraticScanAndStaysUsable) {
  const Regex regex(R"(a(?=[ab]*\d))");
  EXPECT_THROW(regex.search(std::string(4 * kMegabyte, 'a'), kBrief), RegexGaveUp);
  EXPECT_TRUE(regex.search(std::string(1000, 'a') + "1"));
}

TEST(RegexLimits, StopsInAForkedChildThatBlocksSignals) {
  ASSERT_TRUE(runaway_gives_up());
  const auto in_child = [] {
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, nullptr);
    std::signal(SIGVTALRM, SIG_DFL);
    std::_Exit(runaway_gives_up() ? 0 : 1);
  };
  EXPECT_EXIT(in_child(), testing::ExitedWithCode(0), "");
}

TEST(RegexLimits, OneLimitCoversAWholeWalk) {
  const std::string text(4 * kMegabyte, 'a');
  EXPECT_THROW(
      Regex("a(?=a*$)").for_each_match(text, [](const RegexMatch&) {}, kBrief), RegexGaveUp);
}

TEST(RegexLimits, AVisitorMaySearch) {
  int gave_up = 0;
  Regex("b").for_each_match(std::string(1000, 'a') + "bb",
                            [&](const RegexMatch&) { gave_up += runaway_gives_up() ? 1 : 0; });
  EXPECT_EQ(gave_up, 2);
}

TEST(RegexLimits, AnswersQuicklyForEmptyText) {
  EXPECT_FALSE(Regex(R"((?:|){60}\b)").matches_empty_text());
}

TEST(RegexLimits, SearchesTheLargestOutput) {
  std::string text(64 * kMegabyte, 'x');
  text += "\xff done 42";
  EXPECT_EQ(Regex(R"(^.*done \d+$)").search(text).value().end, text.size());
  EXPECT_FALSE(Regex("error|failed").search(text));
}

TEST(RegexLimits, RepeatsAGroupOverManyLines) {
  std::string text;
  for (int i = 0; i < 200'000; ++i) text += "one more line\n";
  EXPECT_EQ(Regex(R"((.*\n)+END)").search(text + "END").value().begin, 0);
}

TEST(RegexLimits, WalksOverManyMatchesBetweenInvalidBytes) {
  std::string text;
  for (int i = 0; i < 300'000; ++i) text += "a\xff";
  std::size_t in_place = 0;
  Regex("a").for_each_match(
      text, [&](const RegexMatch& match) { in_place += match.begin == 2 * in_place ? 1 : 0; });
  EXPECT_EQ(in_place, 300'000);
}

}  // namespace
}  // namespace tspec

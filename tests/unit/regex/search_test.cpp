// What searches return: offsets, groups, successive matches, and text that is not UTF-8.
#include <gmock/gmock.h>

#include "runtime/regex/regex.hpp"

namespace tspec {
namespace {

using namespace std::string_view_literals;
using testing::ElementsAre;

std::vector<std::string_view> all_matches(std::string_view pattern, std::string_view text) {
  std::vector<std::string_view> found;
  Regex(pattern).for_each_match(
      text, [&](const RegexMatch& match) { found.push_back(match.groups[0]->in(text)); });
  return found;
}

TEST(RegexSearch, ReportsGroupsByNumberAndName) {
  const Regex regex(R"((?P<key>\w+)=(x)?(?P<value>\d+)(y)?)");
  EXPECT_EQ(regex.group_count(), 4);
  EXPECT_THAT(regex.named_groups(), ElementsAre(NamedGroup{"key", 1}, NamedGroup{"value", 3}));
  const auto match = regex.search("- é=42");
  ASSERT_TRUE(match);
  EXPECT_EQ(match->begin, 2);
  EXPECT_EQ(match->end, 7);
  EXPECT_THAT(match->groups, ElementsAre(ByteRange{2, 7}, ByteRange{2, 4}, std::nullopt,
                                         ByteRange{5, 7}, std::nullopt));
}

TEST(RegexSearch, StartsAtAnOffsetButSeesWhatCameBefore) {
  EXPECT_EQ(Regex("a").search("aba", 1).value().begin, 2);
  EXPECT_FALSE(Regex("^b").search("ab", 1));
  EXPECT_TRUE(Regex("(?<=a)b").search("ab", 1));
  EXPECT_EQ(Regex("").search("ab", 99).value().begin, 2);
  EXPECT_EQ(Regex(".").search("éa", 1).value().begin, 2);
  EXPECT_EQ(Regex(".").search("\xff\x80z", 1).value().begin, 1);
}

TEST(RegexSearch, CountsAnInvalidByteAsOneCharacter) {
  for (const std::string& padding : {std::string(), std::string(1000, '\n')}) {
    const std::string text = padding + "error in caf\xe9: failed";
    EXPECT_EQ(Regex("error.*failed").search(text).value().end, text.size());
    EXPECT_TRUE(Regex(R"(caf\S: )").search(text));
    EXPECT_TRUE(Regex("caf\xe9").search(text));
    EXPECT_FALSE(Regex("caf$|^: failed|café|caf\xe8").search(text));
  }
}

TEST(RegexSearch, GivesOffsetsIntoTheOriginalBytes) {
  const auto match = Regex("(?<=(..))x(?=.(.))").search("\xff\xe2\x82x\xc0é");
  ASSERT_TRUE(match);
  EXPECT_THAT(match->groups, ElementsAre(ByteRange{3, 4}, ByteRange{1, 3}, ByteRange{5, 7}));
}

TEST(RegexSearch, ReadsPastNul) {
  EXPECT_EQ(Regex("a.b\0c"sv).search("\0a\0b\0c"sv).value().end, 6);
}

TEST(RegexSearch, WalksOverEmptyMatchesAsPythonDoes) {
  EXPECT_THAT(all_matches("a*", "baaé"), ElementsAre("", "aa", "", ""));
  EXPECT_THAT(all_matches("|a", "a"), ElementsAre("", "a", ""));
  EXPECT_THAT(all_matches("x", "abc"), ElementsAre());
}

TEST(RegexSearch, KnowsWhetherItMatchesEmptyText) {
  EXPECT_TRUE(Regex(".*").matches_empty_text());
  EXPECT_TRUE(Regex("a|").matches_empty_text());
  EXPECT_FALSE(Regex(".+").matches_empty_text());
  EXPECT_FALSE(Regex(R"(\B)").matches_empty_text());
  EXPECT_TRUE(Regex("^$").search(std::string_view()));
}

}  // namespace
}  // namespace tspec

// Edit scripts, against the quadratic way to a longest common subsequence.
#include "runtime/matching/diff.hpp"

#include <gmock/gmock.h>

#include <random>

namespace tspec::matching {
namespace {

using Lines = std::vector<std::string_view>;

Lines random_lines(std::mt19937& random, std::size_t count, std::size_t kinds) {
  Lines lines(count);
  for (std::string_view& line : lines)
    line = std::string_view("abcdefgh").substr(random() % kinds, 1);
  return lines;
}

std::size_t most_in_common(const Lines& from, const Lines& to) {
  std::vector common(from.size() + 1, std::vector<std::size_t>(to.size() + 1));
  for (std::size_t i = 0; i < from.size(); ++i) {
    for (std::size_t j = 0; j < to.size(); ++j) {
      common[i + 1][j + 1] =
          from[i] == to[j] ? common[i][j] + 1 : std::max(common[i][j + 1], common[i + 1][j]);
    }
  }
  return common.back().back();
}

Lines applied(const std::string& signs, const Lines& from, const Lines& to) {
  Lines made;
  std::size_t used = 0;
  for (const char sign : signs) {
    if (sign != '-') made.push_back(sign == ' ' ? from.at(used) : to.at(made.size()));
    if (sign != '+') ++used;
  }
  EXPECT_EQ(used, from.size());
  return made;
}

TEST(EditScript, IsRightAndMinimal) {
  std::mt19937 random(1);
  for (int i = 0; i < 3000; ++i) {
    const Lines from = random_lines(random, random() % 20, 1 + random() % 8);
    const Lines to = random_lines(random, random() % 20, 1 + random() % 8);
    const auto [signs, is_whole] = edit_script(from, to);
    ASSERT_TRUE(is_whole);
    ASSERT_EQ(applied(signs, from, to), to);
    ASSERT_EQ(std::ranges::count(signs, ' '), most_in_common(from, to));
    ASSERT_THAT(signs, testing::Not(testing::HasSubstr("+-")));
  }
}

TEST(EditScript, StaysRightWhenItGivesUp) {
  std::mt19937 random(1);
  const Lines from = random_lines(random, 50'000, 8);
  const Lines to = random_lines(random, 50'000, 8);
  const auto [signs, is_whole] = edit_script(from, to);
  EXPECT_FALSE(is_whole);
  EXPECT_EQ(applied(signs, from, to), to);
}

}  // namespace
}  // namespace tspec::matching

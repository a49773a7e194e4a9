#include "runtime/properties/shrinker.hpp"

#include <gmock/gmock.h>

#include <numeric>

namespace tspec {
namespace {

using Numbers = std::vector<Choice>;
using Fails = std::function<bool(const Numbers&)>;
using testing::ElementsAre;

// Draws a list of numbers up to 1,000, as a generator does.
Numbers replay(Choices& choices, const Tape& tape) {
  choices.start_replay(tape);
  Numbers numbers;
  while (choices.wants_item(std::ssize(numbers), 0, 100)) {
    choices.open(kValueLabel);
    numbers.push_back(choices.uniform(1000));
    choices.close();
    choices.end_item(true);
  }
  return numbers;
}

struct Smallest {
  Numbers numbers;
  bool is_complete;
};

Smallest smallest(const Numbers& start, const Fails& fails, int most_checks = 1'000'000) {
  Tape tape;
  for (const Choice number : start) tape.choices.insert(tape.choices.end(), {1, number});
  Choices choices;
  EXPECT_EQ(replay(choices, tape), start);
  const Shrunk shrunk = shrink(
      choices.recording(),
      [&](const Tape& tried) {
        return fails(replay(choices, tried)) ? &choices.recording() : nullptr;
      },
      [&] { return most_checks-- > 0; });
  return {replay(choices, {shrunk.choices}), shrunk.is_complete};
}

bool has_large_number(const Numbers& numbers) {
  return std::ranges::any_of(numbers, [](Choice number) { return number >= 737; });
}

TEST(Shrinker, DropsItemsAndFindsTheBoundary) {
  const Smallest found = smallest({5, 900, 17, 800, 3}, has_large_number);
  EXPECT_THAT(found.numbers, ElementsAre(737));
  EXPECT_TRUE(found.is_complete);
}

TEST(Shrinker, LowersEqualNumbersTogether) {
  const auto has_repeat = [](const Numbers& numbers) {
    return std::ranges::any_of(
        numbers, [&](Choice each) { return each >= 10 && std::ranges::count(numbers, each) > 1; });
  };
  EXPECT_THAT(smallest({4, 512, 9, 512}, has_repeat).numbers, ElementsAre(10, 10));
}

TEST(Shrinker, MovesAmountsWithinASum) {
  const auto is_too_much = [](const Numbers& numbers) {
    return std::accumulate(numbers.begin(), numbers.end(), Choice{0}) >= 1200;
  };
  EXPECT_THAT(smallest({400, 400, 400, 400}, is_too_much).numbers, ElementsAre(200, 1000));
}

TEST(Shrinker, StillHasAFailingExampleWheneverItIsStopped) {
  for (int checks = 0; checks < 12; ++checks) {
    const Smallest found = smallest({5, 900, 17, 800, 3}, has_large_number, checks);
    EXPECT_TRUE(has_large_number(found.numbers)) << checks;
    EXPECT_FALSE(found.is_complete) << checks;
  }
}

}  // namespace
}  // namespace tspec

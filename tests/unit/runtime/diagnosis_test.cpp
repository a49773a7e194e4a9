#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <random>

#include "tools/diagnosis/search.hpp"

namespace tspec::diagnosis {
namespace {

using enum Condition::Kind;

std::vector<const tspec::Test*> forty_tests() {
  static const std::array<tspec::Test, 40> tests{};
  std::vector<const tspec::Test*> all;
  all.reserve(tests.size());
  for (const tspec::Test& test : tests) all.push_back(&test);
  return all;
}

Diagnosis diagnose(unsigned seed, const std::function<double(const Condition&)>& failure_rate) {
  std::mt19937 dice(seed);
  const Experiment experiment = [&](const Condition& condition) {
    Rate rate;
    while (rate.tries < condition.repeats)
      rate += {std::bernoulli_distribution(failure_rate(condition))(dice), 1};
    return rate;
  };
  return search(experiment({.repeats = 20}),
                {{After, forty_tests()}, {UnderLoad, {}, 3}, {Beside, forty_tests(), 2}},
                experiment);
}

TEST(Diagnosis, FishersTestGivesTheKnownAnswers) {
  EXPECT_NEAR(chance_of_luck({4, 4}, {0, 4}), 1.0 / 70, 1e-9);
  EXPECT_NEAR(chance_of_luck({3, 4}, {1, 4}), 17.0 / 70, 1e-9);
  EXPECT_NEAR(chance_of_luck({0, 9}, {5, 7}), 1, 1e-9);
}

TEST(Diagnosis, FindsThePairThatMattersAmongForty) {
  const std::vector<const tspec::Test*> pair = {forty_tests()[7], forty_tests()[31]};
  const auto rate = [&](const Condition& condition) {
    return condition.kind == After && std::ranges::includes(condition.others, pair) ? 1.0 : 0.0;
  };
  const Diagnosis found = diagnose(1, rate);
  ASSERT_TRUE(found.cause);
  EXPECT_EQ(found.cause->condition.others, pair);
}

TEST(Diagnosis, BlamesNothingForChance) {
  for (unsigned seed = 0; seed < 500; ++seed) {
    const double rate = 0.05 + 0.1 * (seed % 10);
    EXPECT_FALSE(diagnose(seed, [&](const Condition&) { return rate; }).cause) << seed;
  }
}

}  // namespace
}  // namespace tspec::diagnosis

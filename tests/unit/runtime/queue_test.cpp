// The order in which tests may start.
#include "runtime/scheduling/queue.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <set>

namespace tspec {
namespace {

TEST(Queue, KeepsSerialTestsForTheEnd) {
  Queue queue({{.is_serial = true}, {}, {}}, 2);
  EXPECT_EQ(queue.next(), 1U);
  EXPECT_EQ(queue.next(), 2U);
  queue.finished(1);
  EXPECT_EQ(queue.next(), std::nullopt);
  queue.finished(2);
  EXPECT_EQ(queue.next(), 0U);
}

TEST(Queue, LetsOthersPassATestThatWaitsForALock) {
  Queue queue({{.locks = {"a"}}, {.locks = {"a"}}, {}}, 3);
  EXPECT_EQ(queue.next(), 0U);
  EXPECT_EQ(queue.next(), 2U);
  EXPECT_EQ(queue.next(), std::nullopt);
  queue.finished(0);
  EXPECT_EQ(queue.next(), 1U);
}

TEST(Queue, KeepsTheOrderWithOneJob) {
  Queue queue({{.is_serial = true}, {.locks = {"a"}}, {}}, 1);
  for (std::size_t test = 0; test < 3; ++test) {
    EXPECT_EQ(queue.next(), test);
    queue.finished(test);
  }
}

bool conflict(const Admission& a, const Admission& b) {
  return a.is_serial || b.is_serial ||
         std::ranges::find_first_of(a.locks, b.locks) != a.locks.end();
}

std::vector<Admission> random_tests(std::mt19937& random) {
  std::vector<Admission> tests(random() % 30);
  for (Admission& test : tests) {
    test.is_serial = random() % 8 == 0;
    test.locks.resize(random() % 4);
    for (std::string& lock : test.locks) lock = std::to_string(random() % 5);
  }
  return tests;
}

TEST(Queue, StartsEachTestOnceWithNoConflictAndNoIdleJob) {
  for (unsigned seed = 0; seed < 2000; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    const std::vector<Admission> tests = random_tests(random);
    const std::size_t jobs = 1 + random() % 6;
    Queue queue(tests, jobs);
    std::set<std::size_t> started;
    std::vector<std::size_t> running;
    const auto is_blocked = [&](std::size_t test) {
      return std::ranges::any_of(
          running, [&](std::size_t other) { return conflict(tests[test], tests[other]); });
    };
    for (;;) {
      for (std::optional<std::size_t> test; running.size() < jobs && (test = queue.next());) {
        ASSERT_FALSE(is_blocked(*test));
        ASSERT_TRUE(started.insert(*test).second);
        running.push_back(*test);
      }
      for (std::size_t test = 0; test < tests.size() && running.size() < jobs; ++test) {
        ASSERT_TRUE(started.contains(test) || is_blocked(test)) << test << " could have started";
      }
      if (running.empty()) break;
      std::ranges::shuffle(running, random);
      queue.finished(running.back());
      running.pop_back();
    }
    ASSERT_EQ(started.size(), tests.size());
  }
}

}  // namespace
}  // namespace tspec

// Choosing tests, and choosing logs.
#include "tools/selection/filter.hpp"

#include <gtest/gtest.h>

#include <stdexcept>

#include "base/log.hpp"

namespace tspec {
namespace {

// The positions of the selected tests, as digits.
std::string chosen(const Selection& selection) {
  const std::vector<std::string> tags = {"slow", "net"};
  const std::vector<Test> tests = {
      {{.id = "a.one", .suite = "a", .tags = tags}},
      {{.id = "a.Two words", .suite = "a", .tags = std::span(tags).first(1)}},
      {{.id = "ab.row[n=1]", .suite = "ab"}},
      {{.id = "x/b.back\\slash", .suite = "x/b"}},
  };
  std::string digits;
  for (const Test* test : select(tests, selection)) digits += std::to_string(test - tests.data());
  return digits;
}

TEST(Filter, ReadsPatternsAsGoogleTestDoes) {
  for (const auto& [filter, wanted] : {std::pair("*", "0123"),
                                       {"a.*", "01"},
                                       {"a", "01"},
                                       {"one", ""},
                                       {"a.on?:*slash", "03"},
                                       {"-a.*", "23"},
                                       {"a*:-*one:*words", "2"},
                                       {"*[n=1]", "2"},
                                       {"*k\\s*", "3"}}) {
    EXPECT_EQ(chosen({.filters = {filter}}), wanted) << filter;
  }
}

TEST(Filter, ReadsWordsWithTheUsualPrecedence) {
  for (const auto& [words, wanted] : {std::pair("TWO", "1"),
                                      {"two words", "1"},
                                      {"words two", ""},
                                      {"row or a. and one", "02"},
                                      {"(row or a.) and one", "0"},
                                      {"not one and not row", "13"},
                                      {"not not one", "0"}}) {
    EXPECT_EQ(chosen({.keywords = {words}}), wanted) << words;
  }
}

TEST(Filter, MatchesWholeTags) {
  EXPECT_EQ(chosen({.tags = {"slow and not net"}}), "1");
  EXPECT_EQ(chosen({.tags = {"slo"}}), "");
}

TEST(Filter, NeedsOneOfEachKind) {
  EXPECT_EQ(chosen({.filters = {"a.*", "ab.*"}, .keywords = {"one", "row", "slash"}}), "02");
  EXPECT_EQ(chosen({.ids = {"a.one", "ab.row[n=1]"}, .tags = {"net"}}), "0");
}

TEST(Filter, RefusesWhatItCannotRead) {
  for (const std::string& words :
       std::vector<std::string>{"", "a or", "and a", "(a", "a)", "not", std::string(100000, '(')}) {
    EXPECT_THROW(chosen({.keywords = {words}}), std::invalid_argument) << words.substr(0, 9);
  }
}

TEST(Log, TakesTheLevelOfTheLongestPrefix) {
  for (const auto& [setting, wanted] : {std::pair("", LogLevel::Off),
                                        {"info", LogLevel::Info},
                                        {"runtime", LogLevel::Debug},
                                        {"runtime.process=info,runtime=debug", LogLevel::Info},
                                        {"debug, runtime.process=off", LogLevel::Off},
                                        {"runtime.proc=debug", LogLevel::Off},
                                        {"compiler=debug", LogLevel::Off}}) {
    EXPECT_EQ(log_level(setting, "runtime.process"), wanted) << setting;
  }
}

}  // namespace
}  // namespace tspec

// Annotations for GitHub Actions.
#include "tools/reports/formats.hpp"

#include <gmock/gmock.h>

#include "base/strings.hpp"
#include "tests/unit/reports/sample_run.hpp"

namespace tspec {
namespace {

using enum Status;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

class Annotations : public testing::Test {
 protected:
  std::string text(const std::string& path = "a.tspec") const {
    return github_annotations(sample.run, [&](const std::string&) { return path; });
  }

  SampleRun sample;
};

TEST_F(Annotations, WhatFailsTheRunIsAnErrorAndOtherFailuresAreWarnings) {
  sample.add(Pass, "a");
  sample.add_skip("b", "needs root");
  sample.add_repeated(Flaky, "c", {Fail, Pass});
  sample.add_repeated(Suppressed, "d", {Fail});
  sample.add_repeated(Flaky, "e", {Pass, Fail}).is_unacceptably_flaky = true;
  sample.add(Timeout, "f");
  const std::string all = text();
  EXPECT_THAT(
      split(all, "\n"),
      ElementsAre(StartsWith("::error file=a.tspec,line=3,title=flaky%3A sort.e::"),
                  StartsWith("::error file=a.tspec,line=1,title=timeout%3A sort.f::"),
                  StartsWith("::warning file=a.tspec,line=3,title=flaky%3A sort.c::"),
                  StartsWith("::warning file=a.tspec,line=3,title=suppressed%3A sort.d::"), ""));
}

TEST_F(Annotations, EscapesDataAndProperties) {
  sample.add(Fail, "a").attempts[0].findings = {{"check", {}, "100%0A, a::b"}};
  EXPECT_THAT(text("a,b:c%\n"), StartsWith("::error file=a%2Cb%3Ac%25%0A,line=1,"));
  EXPECT_THAT(text(), HasSubstr("%0A   check: 100%250A, a::b\n"));
  EXPECT_THAT(text(""), StartsWith("::error title="));
}

TEST_F(Annotations, AreBoundedAndOneLineEach) {
  for (int i = 0; i < 30; ++i) sample.add_hostile(Fail).remarks.assign(100, hostile_text());
  const std::string all = text();
  EXPECT_TRUE(is_visible(all));
  EXPECT_EQ(split(trim(all), "\n").size(), 11U);
  EXPECT_LT(all.size(), 50000U);
  EXPECT_THAT(all, HasSubstr("\n::notice title=tspec::Only 10 of 30 failed tests"));
  EXPECT_THAT(all, Not(HasSubstr("##[")));
}

}  // namespace
}  // namespace tspec

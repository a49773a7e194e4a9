#include "base/time.hpp"

#include <gtest/gtest.h>

namespace tspec {
namespace {

TEST(Time, IsReadAsProgramsWriteIt) {
  for (const char* text :
       {"2026-01-31T12:00:00Z", "2026-01-31t12:00:00z", "2026-01-31 12:00:00 UTC",
        "2026-01-31T12:00", "2026-01-31T12:00:00.987654321", "2026-01-31T13:00:00+01:00",
        "2026-01-31T13:00:00.5+01", "2026-01-31 06:30:00 -0530", "2026-01-31T11:30:00-00:30",
        "2026-01-31T120000Z"}) {
    EXPECT_EQ(format_time(parse_time(text).value_or(0)), "2026-01-31T12:00:00Z") << text;
  }
  EXPECT_EQ(parse_time("1970-01-02"), 86'400);
}

TEST(Time, IsRefusedIfItIsNoneOrCouldNotBeReadAgain) {
  for (const char* text : {"", "yesterday", "2026-01-31T12:00:x", "2026-02-30",
                           "2026-01-31T25:00:00Z", "2026-01-31T12:00:00Zx", "2026-01-31T12:00:00+",
                           "1000-01-01T00:00:00+01:00", "9999-12-31T23:59:59-01:00"}) {
    EXPECT_EQ(parse_time(text), std::nullopt) << text;
  }
}

// Under the sanitizers, this also finds what the library leaves undefined.
TEST(Time, IsRefusedWithAStraySign) {
  for (const std::string whole : {"2026-01-31T12:00:00Z", "2026-01-31 12:00:00.5-01:30"}) {
    for (std::size_t at = 0; at <= whole.size(); ++at) {
      for (const char* stray : {"-", "+", "-T", "-:", "-1x"}) {
        const std::string cut = whole.substr(0, at) + stray;
        EXPECT_EQ(parse_time(cut), std::nullopt) << cut;
        EXPECT_EQ(parse_time(cut + "-" + whole.substr(at)), std::nullopt) << cut;
      }
    }
  }
}

}  // namespace
}  // namespace tspec

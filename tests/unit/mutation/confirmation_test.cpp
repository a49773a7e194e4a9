#include "tools/mutation/confirmation.hpp"

#include <gtest/gtest.h>

#include <cmath>

namespace tspec::mutation {
namespace {

TEST(Confirmation, LeavesNoRateOfFailuresALikelyKill) {
  for (std::size_t passes = 1; passes < 500; ++passes) {
    for (const std::size_t most_controls : {5, 23}) {
      const Confirmation needed = confirmation_after(passes, most_controls);
      EXPECT_LE(needed.controls, most_controls);
      for (int thousandths = 1; thousandths < 1000; ++thousandths) {
        const double rate = thousandths / 1000.0;
        ASSERT_LE(std::pow(1 - rate, passes + needed.controls) * std::pow(rate, needed.repeats + 1),
                  0.001)
            << passes << " passes, at a rate of " << rate;
      }
    }
  }
}

TEST(Confirmation, NeedsFewerFailuresAfterMorePasses) {
  EXPECT_EQ(confirmation_after(2, 5).repeats, 3);
  EXPECT_EQ(confirmation_after(2, 5).controls, 5);
  EXPECT_EQ(confirmation_after(22, 0).repeats, 2);
  EXPECT_EQ(confirmation_after(23, 0).repeats, 1);
  EXPECT_EQ(confirmation_after(367, 0).repeats, 1);
  EXPECT_EQ(confirmation_after(368, 0).repeats, 0);
}

}  // namespace
}  // namespace tspec::mutation

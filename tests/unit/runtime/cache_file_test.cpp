#include "tools/caching/cache_file.hpp"

#include "tests/unit/runtime/folder.hpp"

namespace tspec {
namespace {

class CacheFile : public InFolder {
 protected:
  void add(const std::string& test, std::int64_t time, std::size_t limit) const {
    const auto change = [&](StoredPasses& stored) {
      const auto index = static_cast<std::uint32_t>(stored.inputs.size());
      stored.inputs.push_back({{Input::Kind::File, test + std::to_string(time)}, "digest"});
      auto& passes = stored.by_test[test];
      passes.insert(passes.begin(), {"definition", time, {index}});
    };
    change_passes(folder, change, limit);
  }
};

TEST_F(CacheFile, KeepsEightPassesOfATestAndOnlyTheirInputs) {
  for (int time = 0; time < 20; ++time) add("t", time, SIZE_MAX);
  const StoredPasses stored = read_passes(folder);
  ASSERT_EQ(stored.by_test.at("t").size(), 8);
  EXPECT_EQ(stored.inputs.size(), 8);
  EXPECT_EQ(stored.inputs.at(stored.by_test.at("t").front().inputs.at(0)).input.subject, "t19");
  EXPECT_EQ(stored.inputs.at(stored.by_test.at("t").back().inputs.at(0)).input.subject, "t12");
}

TEST_F(CacheFile, StaysWithinItsLimitByDroppingTheOldest) {
  constexpr std::size_t kLimit = 4000;
  for (int time = 0; time < 100; ++time) add("t" + std::to_string(time), time, kLimit);
  const StoredPasses stored = read_passes(folder);
  EXPECT_LE(read(".tspec/cache/2").size(), kLimit);
  EXPECT_TRUE(stored.by_test.contains("t99"));
  EXPECT_FALSE(stored.by_test.contains("t50"));
}

}  // namespace
}  // namespace tspec

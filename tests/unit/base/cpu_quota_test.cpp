#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>

#include "base/files.hpp"
#include "base/linux/system.hpp"

namespace tspec {
namespace {

namespace fs = std::filesystem;

std::optional<std::size_t> quota_with(std::string_view membership,
                                      const std::map<std::string, std::string>& files) {
  const fs::path mount = make_unique_folder(fs::temp_directory_path() / "tspec-cgroup-");
  for (const auto& [path, text] : files) {
    fs::create_directories((mount / path).parent_path());
    std::ofstream(mount / path) << text;
  }
  const auto cores = cores_by_quota(membership, mount);
  fs::remove_all(mount);
  return cores;
}

TEST(CpuQuota, TheLowestOfNestedGroupsApplies) {
  EXPECT_EQ(quota_with("0::/a/b:c\n", {{"cpu.max", "800000 100000"},
                                       {"a/cpu.max", "250000 100000"},
                                       {"a/b:c/cpu.max", "max 100000"}}),
            3);
}

TEST(CpuQuota, VersionOneInAContainerIsAtTheTopOfItsMount) {
  EXPECT_EQ(quota_with("5:cpuset:/docker/1\n4:cpu,cpuacct:/docker/1\n",
                       {{"cpu,cpuacct/cpu.cfs_quota_us", "200000"},
                        {"cpu,cpuacct/cpu.cfs_period_us", "100000"}}),
            2);
}

TEST(CpuQuota, NoLimitIsNoQuota) {
  EXPECT_EQ(quota_with("1:cpu:/\n0::/\n", {{"cpu/cpu.cfs_quota_us", "-1"},
                                           {"cpu/cpu.cfs_period_us", "100000"},
                                           {"cpu.max", "max 100000"}}),
            std::nullopt);
}

}  // namespace
}  // namespace tspec

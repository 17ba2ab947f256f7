// A container's CPU quota, as each version of Linux's control groups gives it.
#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <map>

#include "core/cores.h"

namespace sylvite::test {
namespace {

namespace fs = std::filesystem;

int cores_for(const std::string& membership, const std::map<std::string, std::string>& files) {
  const fs::path root = fs::temp_directory_path() / ("sylvite_quota_" + std::to_string(getpid()));
  fs::create_directories(root);
  std::ofstream(root / "membership") << membership;
  for (const auto& [name, text] : files) {
    fs::create_directories((root / name).parent_path());
    std::ofstream(root / name) << text << "\n";
  }
  const int cores = detail::cores_in_quota((root / "membership").c_str(), root.c_str());
  fs::remove_all(root);
  return cores;
}

TEST(Quota, IsRoundedUpToWholeCores) {
  EXPECT_EQ(cores_for("0::/\n", {{"cpu.max", "200000 100000"}}), 2);
  EXPECT_EQ(cores_for("0::/\n", {{"cpu.max", "250000 100000"}}), 3);
  EXPECT_EQ(cores_for("0::/\n", {{"cpu.max", "1000 100000"}}), 1);
}

TEST(Quota, IsTheTightestOfAGroupAndItsAncestors) {
  EXPECT_EQ(cores_for("0::/pod/app\n", {{"pod/app/cpu.max", "max 100000"},
                                        {"pod/cpu.max", "400000 100000"},
                                        {"other/cpu.max", "100000 100000"}}),
            4);
}

TEST(Quota, OfVersion1IsFoundAtTheRootOfAContainer) {
  EXPECT_EQ(cores_for("5:cpuset:/a\n4:cpu,cpuacct:/docker/1f\n0::/\n",
                      {{"cpu/cpu.cfs_quota_us", "150000"},
                       {"cpu/cpu.cfs_period_us", "50000"},
                       {"cpu/a/cpu.cfs_quota_us", "1"},
                       {"cpu/a/cpu.cfs_period_us", "50000"}}),
            3);
}

TEST(Quota, MayBeAbsent) {
  EXPECT_EQ(cores_for("", {}), detail::kMaxThreads);
  EXPECT_EQ(cores_for("0::/\n", {{"cpu.max", "max 100000"}}), detail::kMaxThreads);
  EXPECT_EQ(cores_for("1:cpu:/\n", {{"cpu/cpu.cfs_quota_us", "-1"}}), detail::kMaxThreads);
}

}  // namespace
}  // namespace sylvite::test

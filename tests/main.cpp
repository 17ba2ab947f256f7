// Runs the tests, and then fails if they left out a kernel that this machine could have run.
// With --only-cuda, that goes for the CUDA tests and kernels alone.
#include <gtest/gtest.h>

#include <algorithm>
#include <iostream>

#include "kernel_catalog.h"
#include "support/backend.h"

namespace {

using sylvite::test::Backend;

constexpr const char* kCudaTests = "*cuda*:*Cuda*";

class CatalogCoverage : public testing::Environment {
  void TearDown() override {
    const bool only_cuda = GTEST_FLAG_GET(filter) == kCudaTests;
    const testing::UnitTest& tests = *testing::UnitTest::GetInstance();
    if (tests.test_to_run_count() < tests.total_test_count() && !only_cuda) {
      std::cout << "[  SKIPPED ] catalog coverage, since only some tests ran\n";
      return;
    }
    const std::vector<std::string> ran = sylvite::test::kernels_run();
    int due = 0;
    for (const std::string kernel : kKernelCatalog) {
      const auto& backends = sylvite::test::all_backends();
      const bool is_due = std::any_of(backends.begin(), backends.end(), [&](const Backend& b) {
        return b.available() && kernel.substr(kernel.find('.') + 1) == b.name &&
               (b.device.is_cuda() || !only_cuda);
      });
      if (!is_due) continue;
      ++due;
      if (!std::binary_search(ran.begin(), ran.end(), kernel))
        ADD_FAILURE() << "no test ran " << kernel;
    }
    std::cout << "[ CATALOG  ] " << due << " of " << std::size(kKernelCatalog)
              << " kernels were due to run here\n";
  }
};

}  // namespace

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  if (std::count(argv + 1, argv + argc, std::string_view("--only-cuda")) > 0)
    GTEST_FLAG_SET(filter, kCudaTests);
  testing::AddGlobalTestEnvironment(new CatalogCoverage);
  const Backend& cuda = sylvite::test::cuda_backend();
  if (std::getenv("SYLVITE_REQUIRE_CUDA") != nullptr && !cuda.available()) {
    std::cerr << "SYLVITE_REQUIRE_CUDA is set, but: " << cuda.why_unavailable << "\n";
    return 1;
  }
  return RUN_ALL_TESTS();
}

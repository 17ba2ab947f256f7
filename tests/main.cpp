// Runs the tests, and then fails if they left out a kernel that this machine could have run.
#include <gtest/gtest.h>

#include <algorithm>
#include <iostream>

#include "kernel_catalog.h"
#include "support/backend.h"

namespace {

using sylvite::test::Backend;

class CatalogCoverage : public testing::Environment {
  void TearDown() override {
    const testing::UnitTest& tests = *testing::UnitTest::GetInstance();
    if (tests.test_to_run_count() < tests.total_test_count()) {
      std::cout << "[  SKIPPED ] catalog coverage, since only some tests ran\n";
      return;
    }
    const std::vector<std::string> ran = sylvite::test::kernels_run();
    for (const std::string kernel : kKernelCatalog) {
      const auto& backends = sylvite::test::all_backends();
      const bool can_run = std::any_of(backends.begin(), backends.end(), [&](const Backend& b) {
        return b.available() && kernel.substr(kernel.find('.') + 1) == b.name;
      });
      if (can_run && !std::binary_search(ran.begin(), ran.end(), kernel)) {
        ADD_FAILURE() << "no test ran " << kernel;
      }
    }
    std::cout << "[ CATALOG  ] " << ran.size() << " of " << std::size(kKernelCatalog)
              << " kernels ran\n";
  }
};

}  // namespace

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  testing::AddGlobalTestEnvironment(new CatalogCoverage);
  const Backend& cuda = sylvite::test::cuda_backend();
  if (std::getenv("SYLVITE_REQUIRE_CUDA") != nullptr && !cuda.available()) {
    std::cerr << "SYLVITE_REQUIRE_CUDA is set, but: " << cuda.why_unavailable << "\n";
    return 1;
  }
  return RUN_ALL_TESTS();
}

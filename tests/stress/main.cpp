// Random calls by the million, and then the tests of size that take too much memory for every run.
#include <gtest/gtest.h>

#include <CLI/CLI.hpp>
#include <iostream>

#include "property/run.h"
#include "ptx_emulator/record.h"

namespace {

using namespace sylvite::test;

// Back ends take turns at this many seeds. The emulator's turn is short, since it is slow.
uint32_t turn_of(const Backend& backend) {
  return backend.device.is_cuda() && ptx::find_record() != nullptr ? 20 : 1000;
}

void run_random(uint32_t first, uint32_t cases, const std::vector<Backend>& backends,
                Tally& tally) {
  constexpr uint32_t kReportEvery = 50000;
  for (uint32_t done = 0, turn = 0; done < cases && tally.failed < 20; ++turn) {
    const Backend& backend = backends[turn % backends.size()];
    const uint32_t count = std::min(turn_of(backend), cases - done);
    judge_seeds(first + done, count, backend, tally);
    done += count;
    if (done % kReportEvery < count) std::cerr << done << " of " << cases << " random cases\n";
  }
}

int run(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  std::vector<Backend> backends;
  std::vector<std::string> names;
  for (const Backend& backend : all_backends()) {
    if (backend.available()) names.push_back(backends.emplace_back(backend).name);
  }
  uint32_t cases = 1000000, first = 0;
  std::string only;
  CLI::App app(
      "Checks random calls against the references, and every family at the largest sizes.");
  auto* count = app.add_option("--cases", cases, "How many random cases")
                    ->capture_default_str()
                    ->check(CLI::Range(0, 2000000000));
  auto* start = app.add_option("--first", first, "The first one's seed");
  const auto* seed = app.add_option("--seed", first, "Only this case")->excludes(count, start);
  const auto* small = app.add_flag("--no-large", "Leave out the large sizes, which need 10 GB");
  app.add_option("--backend", only, "Only this back end")
      ->transform(CLI::IsMember(names, CLI::ignore_case));
  CLI11_PARSE(app, argc, argv);
  if (!only.empty())
    backends = {backends[std::find(names.begin(), names.end(), only) - names.begin()]};
  if (backends.empty()) throw std::runtime_error("no back end of this build can run here");

  Tally tally;
  run_random(first, *seed ? 1 : cases, backends, tally);
  if (!*seed && !*small) {
    const bool all_passed = RUN_ALL_TESTS() == 0;
    tally.passed += testing::UnitTest::GetInstance()->successful_test_count();
    tally.failed +=
        std::max(testing::UnitTest::GetInstance()->failed_test_count(), all_passed ? 0 : 1);
  }
  std::cout << tally.passed << " passed, " << tally.failed << " failed\n";
  return tally.failed == 0 ? 0 : 1;
}

}  // namespace

int main(int argc, char** argv) try {
  return run(argc, argv);
} catch (const std::exception& error) {
  std::cerr << "stress: " << error.what() << "\n";
  return 2;
}

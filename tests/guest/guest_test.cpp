// Sylvite inside someone else's process.
#include <HalideRuntime.h>
#include <dlfcn.h>
#include <gtest/gtest.h>
#include <sylvite/sylvite.h>

#include <filesystem>
#include <fstream>
#include <thread>

// A pipeline with Halide's own runtime, which tests/CMakeLists.txt generates.
extern "C" int neighbour(void* src, int batch, int channels, int width, int rows, void* dst);

namespace sylvite::test {
namespace {

constexpr int kSide = 1000;

const uint8_t* ones() {
  static const auto* const kOnes =
      new std::vector<uint8_t>(size_t{kSide} * kSide, 1);  // Outlives exit().
  return kOnes->data();
}

bool sums_on_threads() {
  return sum(image(ones(), {kSide, kSide}), {}, {3}).value()[0] == kSide * kSide;
}

// A letter for each of Sylvite's threads: R if it runs, S if it sleeps.
std::string worker_states() {
  std::string states;
  for (const auto& task : std::filesystem::directory_iterator("/proc/self/task")) {
    std::string id, name, state;
    std::ifstream(task.path() / "stat") >> id >> name >> state;
    if (name == "(sylvite)") states += state;
  }
  return states;
}

bool workers_come_to(const std::string& states) {
  for (int tries = 0; tries < 1000 && worker_states() != states; ++tries)
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  return worker_states() == states;
}

// This runs first, in a child that has not used Sylvite, so its handler runs after Sylvite's own.
TEST(GuestDeathTest, WorksAtExit) {
  const auto call_and_exit = [] {
    std::atexit([] { std::_Exit(sums_on_threads() && workers_come_to("") ? 7 : 1); });
    std::exit(sums_on_threads() ? 2 : 3);
  };
  EXPECT_EXIT(call_and_exit(), testing::ExitedWithCode(7), "");
}

TEST(Guest, IdleThreadsSleep) {
  EXPECT_TRUE(sums_on_threads());
  EXPECT_TRUE(workers_come_to("SS")) << worker_states();
}

TEST(Guest, LeavesNoThreadWhenUnloaded) {
  const std::string before(worker_states().size(), 'S');
  for (int round = 0; round < 3; ++round) {
    void* plugin = dlopen(SYLVITE_PLUGIN, RTLD_NOW | RTLD_LOCAL);
    ASSERT_NE(plugin, nullptr) << dlerror();
    const auto call =
        reinterpret_cast<double (*)(const uint8_t*, int)>(dlsym(plugin, "sum_on_three_threads"));
    EXPECT_EQ(call(ones(), kSide), kSide * kSide);
    EXPECT_EQ(worker_states().size(), before.size() + 2);
    dlclose(plugin);
    EXPECT_EQ(dlopen(SYLVITE_PLUGIN, RTLD_NOW | RTLD_NOLOAD), nullptr);
    EXPECT_TRUE(workers_come_to(before)) << worker_states();
  }
}

int neighbours_errors = 0;
int neighbours_loops = 0;

TEST(Guest, SharesAProgramWithAnotherHalideRuntime) {
  halide_set_error_handler([](void*, const char*) { ++neighbours_errors; });
  halide_set_custom_do_par_for(
      [](void*, halide_task_t, int, int, uint8_t*) { return ++neighbours_loops; });
  EXPECT_TRUE(sums_on_threads());
  EXPECT_FALSE(sum(image(ones(), {-1, 1})).ok());
  EXPECT_EQ(neighbours_errors + neighbours_loops, 0);

  EXPECT_EQ(neighbour(nullptr, 1, 1, 1, 1, nullptr), halide_error_code_buffer_argument_is_null);
  EXPECT_EQ(neighbours_errors, 1);
  EXPECT_TRUE(sums_on_threads());
}

}  // namespace
}  // namespace sylvite::test

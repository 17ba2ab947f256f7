// What CPU calls do with threads, and that results do not depend on it.
#include <gtest/gtest.h>
#include <sched.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cfenv>
#include <filesystem>
#include <thread>

#include "support/every_op.h"
#include "support/statistics.h"

namespace sylvite::test {
namespace {

int64_t threads_in_process() {
  const std::filesystem::directory_iterator tasks("/proc/self/task");
  return std::distance(begin(tasks), end(tasks));
}

// Runs `count` in a forked child, which starts with no workers, and returns what it does.
template <class Count>
int in_child(Count count) {
  std::fflush(nullptr);
  const pid_t child = fork();
  if (child == 0) std::exit(static_cast<int>(count()));
  int status = 0;
  waitpid(child, &status, 0);
  return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

int threads_started_by(const ImageView& src, const Context& context) {
  const int64_t before = threads_in_process();
  return sum(src, {}, context).ok() ? static_cast<int>(threads_in_process() - before) : -1;
}

class Threads : public testing::Test {
 protected:
  void SetUp() override {
    if (!SYLVITE_CPU) GTEST_SKIP() << "no CPU kernels";
  }

  std::vector<double> moments(const Context& context) const {
    return compute(Statistic::mean_std_dev, {large_.view()}, context).value();
  }

  std::mt19937 random_{5};
  const Pixels large_ = Pixels::random(Type::f32, {700, 500}, random_);
};

TEST_F(Threads, FloatResultsHaveTheSameBitsForAnyCount) {
  for (const Statistic statistic : all_statistics()) {
    const StatisticInputs inputs{large_.view().region({0, 0, 699, 499}),
                                 large_.view().region({1, 1, 699, 499})};
    const auto alone = compute(statistic, inputs, {1}).value();
    for (const int threads : {0, 2, 3, 7}) {
      EXPECT_EQ(compute(statistic, inputs, {threads}).value(), alone) << statistic;
    }
  }
}

TEST_F(Threads, EveryOpHasTheSameBitsForAnyCount) {
  const EveryOp ops(Device::cpu());
  for (const OpCall& op : ops.calls()) {
    require(op.call({1}));
    const Pixels alone = op.output->read_back();
    ops.clear_outputs();
    require(op.call({3}));
    EXPECT_TRUE(op.output->read_back().bytes() == alone.bytes()) << op.name;
  }
}

TEST_F(Threads, AWarmUpCallTouchesNothing) {
  const EveryOp ops(Device::cpu());
  Context warming;
  warming.warm_up = true;
  for (const OpCall& op : ops.calls()) {
    const Pixels before = op.output->read_back();
    require(op.call(warming));
    EXPECT_TRUE(op.output->read_back().bytes() == before.bytes()) << op.name;
  }
}

TEST_F(Threads, TheCallersLoopReplacesThePool) {
  int tasks = 0;
  Context context;
  context.parallel_for = {[](void* user, int count, ParallelFor::Task task, void* closure) {
                            *static_cast<int*>(user) = count;
                            while (count > 0) task(closure, --count);
                          },
                          &tasks};
  EXPECT_EQ(moments(context), moments({1}));
  EXPECT_GT(tasks, 1);
  EXPECT_EQ(in_child([&] { return threads_started_by(large_.view(), context); }), 0);
}

TEST_F(Threads, ConcurrentCallersShareThePool) {
  const auto expected = moments({1});
  std::vector<std::thread> callers(4);
  for (std::thread& caller : callers) {
    caller = std::thread([&] {
      for (int i = 0; i < 20; ++i) EXPECT_EQ(moments({2}), expected);
    });
  }
  for (std::thread& caller : callers) caller.join();
}

TEST_F(Threads, ASmallCallStartsNone) {
  const Pixels small(Type::f64, {64, 64, 4});
  EXPECT_EQ(in_child([&] { return threads_started_by(small.view(), {8}); }), 0);
}

TEST_F(Threads, EveryOpFitsTheStackThatTheManualAsksFor) {
  const EveryOp ops(Device::cpu());
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, size_t{512} << 10);
  pthread_attr_setguardsize(&attributes, size_t{1} << 20);  // A large frame could leap one page.
  const auto run_all = [](void* opaque) -> void* {
    for (const OpCall& op : static_cast<const EveryOp*>(opaque)->calls())
      EXPECT_TRUE(op.call({1}).ok()) << op.name;
    return nullptr;
  };
  pthread_t thread;
  ASSERT_EQ(pthread_create(&thread, &attributes, run_all, const_cast<EveryOp*>(&ops)), 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
}

class ThreadsAfterFork : public Threads {
  void SetUp() override {
    if (SYLVITE_CROSS_BUILT) GTEST_SKIP() << "qemu cannot start threads in a forked child";
    Threads::SetUp();
  }
};

TEST_F(ThreadsAfterFork, AChildStartsItsOwnWorkersAndExitsCleanly) {
  ASSERT_EQ(moments({3}), moments({1}));
  EXPECT_EQ(in_child([&] { return threads_started_by(large_.view(), {3}); }), 2);
}

TEST_F(ThreadsAfterFork, WorkersDoNotDependOnTheDefaultStackSize) {
  const Pixels src = Pixels::filled(Type::u16, {2000, 2000}, 7);
  const Pixels taps = Pixels::filled(Type::s16, {31, 31}, 1);
  Pixels dst(Type::u16, src.shape());
  const auto with_small_stacks = [&] {
    pthread_attr_t small;
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, size_t{64} << 10);
    pthread_attr_setguardsize(&small, size_t{1} << 20);
    pthread_setattr_default_np(&small);
    require(convolve(src.view(), taps.view(), dst.view(), {961}, {4}));
    return dst.at(1999, 1999);
  };
  EXPECT_EQ(in_child(with_small_stacks), 7);
}

TEST_F(ThreadsAfterFork, WorkersDoNotKeepTheRoundingModeOfTheirFirstCaller) {
  const auto expected = moments({1});
  const auto wrong_calls = [&] {
    std::fesetround(FE_UPWARD);
    int wrong = moments({4}) != expected ? 1 : 0;
    std::fesetround(FE_TONEAREST);
    for (int i = 0; i < 50; ++i) wrong += moments({4}) != expected ? 1 : 0;
    return wrong;
  };
  EXPECT_EQ(in_child(wrong_calls), 0);
}

TEST_F(ThreadsAfterFork, TheDefaultCountFollowsAffinity) {
  cpu_set_t allowed;
  sched_getaffinity(0, sizeof allowed, &allowed);
  const auto started_on = [&](int cores) {
    return in_child([&] {
      for (int cpu = 0; CPU_COUNT(&allowed) > cores; ++cpu) CPU_CLR(cpu, &allowed);
      sched_setaffinity(0, sizeof allowed, &allowed);
      return threads_started_by(large_.view(), {});
    });
  };
  EXPECT_EQ(started_on(1), 0);
  EXPECT_EQ(started_on(2), std::min(CPU_COUNT(&allowed), 2) - 1);
}

}  // namespace
}  // namespace sylvite::test

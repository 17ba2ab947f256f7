// Calls that overlap. This is a program of its own, for ThreadSanitizer, and so that its first
// calls are the process's first.
#include <gtest/gtest.h>

#include <atomic>
#include <thread>

#include "support/every_op.h"

namespace sylvite::test {
namespace {

void on_threads(int count, const std::function<void(int)>& work) {
  std::atomic<int> ready{0};
  std::vector<std::thread> threads;
  threads.reserve(count);
  for (int i = 0; i < count; ++i) {
    threads.emplace_back([&, i] {
      for (++ready; ready < count;) std::this_thread::yield();
      work(i);
    });
  }
  for (std::thread& thread : threads) thread.join();
}

TEST(Concurrency, FirstCallsRace) {
  const Pixels src = Pixels::filled(Type::u8, {1000, 700}, 3);
  on_threads(4, [&](int) { EXPECT_EQ(sum(src.view(), {}, {3}).value()[0], 2100000); });
}

TEST(Concurrency, CallsShareAPlan) {
  std::mt19937 random(1);
  const Pixels src = Pixels::random(Type::u8, {640, 480}, random);
  const Pixels map = Pixels::from(Type::f32, {640, 480},
                                  [](int64_t i) { return static_cast<double>(i % 1001) / 3; });
  const TensorLayout plane{{1, 1, 480, 640}};
  const TensorView planes(src.view().data(), Type::u8, plane);
  const Remap warp = Remap::plan(src.view(), map.view(), map.view()).value();
  const Convolve blur =
      Convolve::plan(src.view(), Pixels::filled(Type::s16, {3, 3}, 1).view(), Type::u8, {9})
          .value();
  const Pool dilate = Pool::plan(planes, {PoolKind::max, 3, 1, 1, Padding::same}).value();
  const auto results = [&](const Context& context) {
    Pixels warped(Type::u8, src.shape()), blurred = warped, dilated = warped;
    require(warp.run(src.view(), warped.view(), context));
    require(blur.run(src.view(), blurred.view(), context));
    require(dilate.run(planes, tensor(dilated.view().data(), Type::u8, plane), context));
    return std::array{warped.bytes(), blurred.bytes(), dilated.bytes()};
  };
  const auto alone = results({1});
  on_threads(4, [&](int) {
    for (int round = 0; round < 10; ++round) EXPECT_TRUE(results({3}) == alone);
  });
}

// Each task of the caller's pool also makes a call of its own, which wants Sylvite's threads.
TEST(Concurrency, CallsNestInTheCallersPool) {
  Pixels inner = Pixels::filled(Type::u8, {1000, 700}, 3);
  Context context;
  context.parallel_for = {
      [](void* user, int count, ParallelFor::Task task, void* closure) {
        on_threads(3, [&](int first) {
          for (int i = first; i < count; i += 3) {
            EXPECT_EQ(sum(static_cast<Pixels*>(user)->view(), {}, {2}).value()[0], 2100000);
            task(closure, i);
          }
        });
      },
      &inner};
  const EveryOp ops(Device::cpu());
  for (const OpCall& op : ops.calls()) {
    require(op.call({1}));
    const Pixels alone = op.output->read_back();
    ops.clear_outputs();
    require(op.call(context));
    EXPECT_TRUE(op.output->read_back().bytes() == alone.bytes()) << op.name;
  }
}

}  // namespace
}  // namespace sylvite::test

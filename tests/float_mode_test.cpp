// No result depends on a thread's floating-point mode, and a call leaves the mode as it found it.
#include <gtest/gtest.h>

#include <cfenv>
#include <thread>

#include "support/every_op.h"

namespace sylvite::test {
namespace {

#ifdef __aarch64__
constexpr unsigned kFlushToZero = 1 << 24;
unsigned control_bits() {
  fenv_t environment;
  std::fegetenv(&environment);
  return environment.__fpcr;
}
void set_control_bits(unsigned bits) {
  fenv_t environment;
  std::fegetenv(&environment);
  environment.__fpcr = bits;
  std::fesetenv(&environment);
}
#else
constexpr unsigned kFlushToZero = 0x8040;  // For results, and for operands.
unsigned control_bits() {
  return __builtin_ia32_stmxcsr() & ~0x3fU;
}
void set_control_bits(unsigned bits) {
  __builtin_ia32_ldmxcsr(bits);
}
#endif

// Runs `call` rounding upwards and flushing subnormals, as audio and game code often does.
void in_odd_mode(const std::function<void()>& call) {
  fenv_t usual;
  std::fegetenv(&usual);
  std::fesetround(FE_UPWARD);
  set_control_bits(control_bits() | kFlushToZero);
  const unsigned odd = control_bits();
  call();
  const unsigned after = control_bits();
  std::fesetenv(&usual);
  EXPECT_EQ(after, odd);
}

class FloatMode : public testing::Test {
  void SetUp() override {
    if (!SYLVITE_CPU) GTEST_SKIP() << "no CPU kernels";
  }
};

TEST_F(FloatMode, ChangesNoOpOnAnyThread) {
  Context on_odd_threads;
  on_odd_threads.parallel_for.run = [](void*, int count, ParallelFor::Task task, void* closure) {
    for (int i = 0; i < count; ++i)
      std::thread([=] { in_odd_mode([=] { task(closure, i); }); }).join();
  };
  const EveryOp ops(Device::cpu());
  for (const OpCall& op : ops.calls()) {
    require(op.call({1}));
    const Pixels usual = op.output->read_back();
    for (const Context& context : {Context{1}, Context{3}, on_odd_threads}) {
      ops.clear_outputs();
      in_odd_mode([&] { require(op.call(context)); });
      EXPECT_TRUE(op.output->read_back().bytes() == usual.bytes()) << op.name;
    }
  }
}

TEST_F(FloatMode, KeepsSubnormals) {
  Pixels src(Type::f64, {512, 512});
  src.set(400 * 512 + 7, 1e-310);
  MinMaxLoc found;
  int64_t count = 0;
  in_odd_mode([&] {
    found = min_max_loc(src.view()).value();
    count = count_non_zero(src.view()).value();
  });
  EXPECT_EQ(found.max, 1e-310);
  EXPECT_EQ(found.max_at.y, 400);
  EXPECT_EQ(count, 1);
}

TEST_F(FloatMode, RoundsOptionsToNearest) {
  const Pixels one = Pixels::filled(Type::f32, {1, 1}, 1);
  const Pixels outside = Pixels::filled(Type::f32, {1, 1}, 9);
  const Pixels left = Pixels::row_of(Type::f32, {1, 0, 0});
  Pixels remapped(Type::f32, {1, 1}), convolved(Type::f32, {1, 1});
  const BorderValue value = 0.7;  // The nearest f32 is below it.
  in_odd_mode([&] {
    require(remap(one.view(), outside.view(), outside.view(), remapped.view(),
                  {Interpolation::nearest, Border::constant, value}));
    require(convolve(one.view(), left.view(), convolved.view(), {1, {}, Border::constant, value}));
  });
  EXPECT_EQ(remapped[0], 0.7F);
  EXPECT_EQ(convolved[0], 0.7F);
}

}  // namespace
}  // namespace sylvite::test
